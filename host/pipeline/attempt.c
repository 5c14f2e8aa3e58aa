#include "attempt.h"

#include "base/numbers.h"
#include "outputs.h"

static PairSort sort_of(const Engine *engine, const SearchState *state)
{
    const Task *task = &state->task;
    const Buffer *stores = state->storage.stores;
    const uint64_t rows = larger(larger(count_of(task->sets[0]), count_of(task->sets[1])), 1);
    /* The nearest come in their order, which a sort by query alone keeps. */
    const Passes passes = is_ranked(task->spec.kind)
                              ? npr_key_passes(bit_width(count_of(task->sets[0])), &engine->tuning)
                              : npr_radix_passes((uint32_t)rows - 1, &engine->tuning);
    return (PairSort){&task->pairs, &stores[STORE_SPARE], &stores[STORE_COUNTS],
                      task->counters,  task->pass.capacity,  passes};
}

static npr_status find_events(Engine *engine, SearchState *state)
{
    const Buffer *stores = state->storage.stores;
    Events events = {.previous_slots = &stores[STORE_SLOTS],
                     .began = &stores[STORE_BEGAN],
                     .ended = &stores[STORE_ENDED]};
    TRY(npr_open_cache(engine, &state->frame, &state->task, &events));
    return engine->backend->compare(engine, &state->task, &events);
}

static ListLayout list_layout_of(const Engine *engine, const SearchState *state)
{
    if (!state->request.lists) return (ListLayout){0};
    const Range rows = npr_listed_rows(&state->task);
    return (ListLayout){.first_row = rows.begin,
                        .row_count = rows.end - rows.begin,
                        .has_all_rows = !state->task.pass.partial,
                        .planes = npr_list_planes(&engine->tuning),
                        .ends = END_I | (state->task.pass.wants_both_ends ? END_J : 0),
                        .by_rank =
                            state->request.sorted && engine->tuning.profile == PROFILE_GPU};
}

static npr_status describe_pairs(Engine *engine, SearchState *state)
{
    Task *task = &state->task;
    Details details = {.shifts = npr_store_in_use(state, STORE_SHIFTS),
                       .distances = npr_store_in_use(state, STORE_DISTANCES),
                       .lists = list_layout_of(engine, state),
                       .cursors = npr_store_in_use(state, STORE_LIST_CURSORS),
                       .offsets = npr_store_in_use(state, STORE_OFFSETS),
                       .neighbours = npr_store_in_use(state, STORE_NEIGHBOURS),
                       .sort = sort_of(engine, state)};
    for (int set = 0; set <= has_two_sets(task); set++) {
        const Buffer *copy = npr_store_in_use(state, STORE_SHAPES + set);
        if (copy->bytes)
            TRY(engine->backend->unsort(engine, task->stage_ms, task->sets[set], ARRAY_SHAPES,
                                        copy));
        if (state->request.shifts || state->request.distances)
            TRY(npr_restore_rows(engine, task, task->sets[set]));
        details.shapes[set] = copy->bytes ? copy : array_in_use(task->sets[set], ARRAY_BY_ROW);
    }
    if (!has_two_sets(task)) details.shapes[1] = details.shapes[0];
    if (!has_queries(task) || !state->request.distances)
        return engine->backend->describe(engine, task, &details);
    Details lists_alone = details;
    lists_alone.distances = &(Buffer){0};
    TRY(engine->backend->describe(engine, task, &lists_alone));
    return engine->backend->measure(engine, task, &details);
}

/* The count past which the request has no use for the scan, or zero if it wants all counted. */
static uint64_t max_pairs_of(const Engine *engine, const SearchState *state)
{
    const npr_request *request = &state->request;
    const Storage *storage = &state->storage;
    const bool stores_all =
        request->output == NPR_OUTPUT_GROW || request->output == NPR_OUTPUT_DEVICE;
    if (!request->max_pairs || !stores_all ||
        npr_storage_would_fit(engine, storage, &state->needs, request->max_pairs))
        return request->max_pairs;
    const uint64_t most = npr_storage_most(engine, storage, &state->needs);
    return smaller(request->max_pairs, larger(larger(most, state->task.pass.capacity), 1));
}

npr_status npr_attempt(Engine *engine, SearchState *state)
{
    const npr_request *request = &state->request;
    Task *task = &state->task;
    task->pass.capacity = (uint32_t)npr_room_of(engine, state);
    task->pass.max_pairs = wide_count(max_pairs_of(engine, state));
    state->attempts++;
    task->counters = &state->storage.counters;
    task->pairs = npr_scans_into_callers_buffer(engine, request)
                      ? (Buffer){.host = request->buffer}
                      : state->storage.stores[STORE_PAIRS];
    TRY(npr_scan_or_sift(engine, task, &state->candidates));
    if (request->sorted && task->pass.capacity)
        TRY(engine->backend->order(engine, task, sort_of(engine, state)));
    if (request->history) TRY(find_events(engine, state));
    if (has_details(request)) TRY(describe_pairs(engine, state));
    TRY(npr_fetch_ahead(engine, state));
    state->phase = PHASE_SCANNING;
    return engine->backend->mark(engine, &state->event);
}
