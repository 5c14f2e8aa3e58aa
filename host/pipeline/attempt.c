#include "attempt.h"

#include "base/numbers.h"
#include "chunk_ranges.h"
#include "ghosts/image_stage.h"
#include "indexing.h"
#include "known_pairs.h"
#include "lists.h"
#include "neighbourhoods.h"
#include "outputs.h"
#include "swept.h"

typedef npr_status (*SearchStage)(Engine *engine, SearchState *state);
#define MAX_STAGES 8

static npr_status find_hits(Engine *engine, SearchState *state)
{
    return npr_find_hits(engine, &state->task, &state->candidates, &state->sink);
}

/* The candidates of a Verlet list are the pairs of the shapes with their skins. */
static npr_status find_hits_with_skins(Engine *engine, SearchState *state)
{
    Chain chain = task_chain(engine, &state->task, NPR_STAGE_SCAN);
    state->candidates.are_fresh = true;
    /* Noted now, since another search may give a set a new skin before this one ends. */
    for (int set = 0; set < 2; set++)
        state->kept.generations[set] = state->task.sets[set]->verlet.generation;
    return npr_traverse(&chain, &state->task, &state->sink);
}

static npr_status orient_pairs(Engine *engine, SearchState *state)
{
    const Chain chain = task_chain(engine, &state->task, NPR_STAGE_ORDER);
    const ContactArguments pairs = {.pairs = address_of(&state->sink.pairs),
                                    .counters = address_of(state->sink.counters),
                                    .first_ids = array_at(state->task.sets[0], ARRAY_IDS)};
    LAUNCH(&chain, orient_pairs, npr_groups_sharing(engine, state->sink.capacity), &pairs);
    return end_chain(&chain);
}

static PairSort sort_of(const Engine *engine, const SearchState *state)
{
    const Task *task = &state->task;
    const uint32_t rows = max_uint(max_uint(count_of(task->sets[0]), count_of(task->sets[1])), 1);
    /* The nearest come in their order, which a sort by query alone keeps. */
    const Passes passes = is_ranked(task->spec.kind)
                              ? npr_key_passes(bit_width(count_of(task->sets[0])), &engine->tuning)
                              : npr_radix_passes(rows - 1, &engine->tuning);
    return (PairSort){{.from = address_of(&state->sink.pairs),
                       .to = store_at(state, STORE_SPARE),
                       .room = state->sink.capacity,
                       .counters = address_of(state->sink.counters),
                       .counts = store_at(state, STORE_COUNTS),
                       .cancels = address_of(&engine->cancels_buffer),
                       .cancels_before = task->pass.cancels},
                      passes};
}

static uint64_t likely_pairs(const SearchState *state)
{
    return state->last_count ? state->last_count : state->sink.capacity;
}

static npr_status sort_pairs(Engine *engine, SearchState *state)
{
    Task *task = &state->task;
    const Chain chain = task_chain(engine, task, NPR_STAGE_ORDER);
    const PairSort sort = sort_of(engine, state);
    if (npr_lists_suit_sorting_pairs(engine, task, likely_pairs(state), state->sink.capacity)) {
        TRY(prepare(&chain, PROGRAM_ROWS));
        npr_sort_pairs_by_lists(&chain, task, &sort.arguments);
    } else if (state->sink.capacity) {
        sort_items(&chain, sort);
    }
    return end_chain(&chain);
}

static npr_status find_contact_events(Engine *engine, SearchState *state)
{
    const ContactArguments outputs = {.previous_slots = store_at(state, STORE_SLOTS),
                                      .began = store_at(state, STORE_BEGAN),
                                      .ended = store_at(state, STORE_ENDED)};
    return npr_compare_frames(engine, &state->frame, &state->task, &state->sink,
                              state->request.oriented_by_id, outputs);
}

/* Shifts, distances and times are measured from the shapes by row. */
static npr_status copy_shapes_by_row(Engine *engine, SearchState *state)
{
    Task *task = &state->task;
    for (int set = 0; set <= has_two_sets(task); set++) {
        const Buffer *copy = npr_store_in_use(state, STORE_SHAPES + set);
        if (copy->bytes) TRY(npr_unsort(engine, task->times, task->sets[set], ARRAY_SHAPES, copy));
        TRY(npr_restore_rows(engine, task->times, task->sets[set]));
    }
    return NPR_OK;
}

static const void *shapes_by_row(const SearchState *state, int set)
{
    const void *copy = store_at(state, STORE_SHAPES + set);
    return copy ? copy : array_at(index_with_rows(&state->task, set), ARRAY_BY_ROW);
}

static ListArguments list_arguments(const SearchState *state)
{
    const Task *task = &state->task;
    const Range rows = npr_listed_rows(task);
    return (ListArguments){.pairs = address_of(&state->sink.pairs),
                           .counters = address_of(state->sink.counters),
                           .layout = {.first_row = rows.begin,
                                      .row_count = rows.end - rows.begin,
                                      .has_all_rows = !task->pass.partial,
                                      .ends = END_I | (task->pass.wants_both_ends ? END_J : 0)},
                           .totals = store_at(state, STORE_LIST_CURSORS),
                           .offsets = store_at(state, STORE_OFFSETS),
                           .neighbours = store_at(state, STORE_NEIGHBOURS),
                           .plan = array_at(task->sets[has_queries(task)], ARRAY_PLAN),
                           .first_shapes = shapes_by_row(state, 0),
                           .second_shapes = shapes_by_row(state, has_two_sets(task)),
                           .spec = task->spec,
                           .queries = array_at(task->sets[0], ARRAY_QUERIES),
                           .shifts =
                               has_spheres_and_boxes(task) ? NULL : store_at(state, STORE_SHIFTS),
                           .distances = store_at(state, STORE_DISTANCES)};
}

static npr_status measure_pairs(Engine *engine, SearchState *state)
{
    const Chain chain = task_chain(engine, &state->task, NPR_STAGE_LISTS);
    const ListArguments pairs = list_arguments(state);
    TRY(prepare(&chain, PROGRAM_ROWS));
    LAUNCH(&chain, write_measures, npr_groups_sharing(engine, state->sink.capacity), &pairs);
    return end_chain(&chain);
}

static npr_status build_lists(Engine *engine, SearchState *state)
{
    const Chain chain = task_chain(engine, &state->task, NPR_STAGE_LISTS);
    ListArguments lists = list_arguments(state);
    if (has_queries(&state->task)) lists.distances = NULL; /* measure_answers writes them. */
    TRY(prepare(&chain, PROGRAM_ROWS));
    const PairSort sort = sort_of(engine, state);
    if (!state->request.sorted && !lists.shifts && !lists.distances &&
        npr_scan_suits_lists(engine, &state->task, likely_pairs(state)))
        npr_scan_for_lists(&chain, &state->task, &state->sink, lists);
    else
        npr_build_lists(&chain, lists, state->sink.capacity, state->request.sorted ? &sort : NULL);
    return end_chain(&chain);
}

static npr_status build_sorted_lists(Engine *engine, SearchState *state)
{
    const Chain chain = task_chain(engine, &state->task, NPR_STAGE_LISTS);
    TRY(prepare(&chain, PROGRAM_ROWS));
    npr_build_sorted_lists(&chain, list_arguments(state), state->sink.capacity,
                           store_at(state, STORE_SPARE));
    return end_chain(&chain);
}

static npr_status measure_answers(Engine *engine, SearchState *state)
{
    const Chain chain = task_chain(engine, &state->task, NPR_STAGE_LISTS);
    const ListArguments lists = list_arguments(state);
    const uint64_t jobs = (uint64_t)lists.spec.count * lists.spec.slices;
    const uint32_t groups = npr_groups_searching(engine, jobs);
    if (lists.spec.cast && is_gpu_profile(engine))
        LAUNCH(&chain, measure_casts, groups, &lists);
    else
        LAUNCH(&chain, measure_lists, groups, &lists);
    return end_chain(&chain);
}

static npr_status measure_impacts(Engine *engine, SearchState *state)
{
    const ListArguments lists = list_arguments(state);
    int32_t *shifts = has_spheres_and_boxes(&state->task) ? store_at(state, STORE_SHIFTS) : NULL;
    return npr_measure_impacts(engine, &state->task, &lists, store_at(state, STORE_TIMES), shifts,
                               state->sink.capacity);
}

/* True if sorted lists are all that the caller reads, so that the pairs can stay in any order. */
static bool sorts_only_lists(const Engine *engine, const SearchState *state)
{
    const npr_request *request = &state->request;
    return request->sorted && request->lists && !request->shifts && !request->distances &&
           !request->history &&
           (request->output == NPR_OUTPUT_GROW || request->output == NPR_OUTPUT_CHUNKS) &&
           npr_lists_sort_quickly(engine, &state->task, likely_pairs(state));
}

/* Returns the end of those that it adds. */
static SearchStage *add_stages_for_pairs(const Engine *engine, const SearchState *state,
                                         SearchStage *next)
{
    const npr_request *request = &state->request;
    const bool is_mixed = has_spheres_and_boxes(&state->task);
    const bool measures = (request->shifts && !is_mixed) || request->distances;
    const bool has_impacts = request->times || (request->shifts && is_mixed);
    const bool only_lists = sorts_only_lists(engine, state);
    const KnownPairs *known = &state->task.known;
    *next++ = known->are_known      ? npr_copy_known_pairs
              : request->candidates ? find_hits_with_skins
                                    : find_hits;
    if (request->oriented_by_id) *next++ = orient_pairs;
    if (sorts_pairs(request) && !only_lists && !known->is_sorted) *next++ = sort_pairs;
    if (request->history)
        *next++ = known->follows_history ? npr_write_known_events : find_contact_events;
    if (measures || has_impacts) *next++ = copy_shapes_by_row;
    if (measures && !request->lists) *next++ = measure_pairs;
    if (request->lists) *next++ = only_lists ? build_sorted_lists : build_lists;
    if (measures && has_queries(&state->task)) *next++ = measure_answers;
    if (has_impacts) *next++ = measure_impacts;
    return next;
}

static SearchStage *add_stages(const Engine *engine, const SearchState *state, SearchStage *next)
{
    if (!state->task.pass.is_directed) return add_stages_for_pairs(engine, state, next);
    *next++ = state->task.ghosts ? npr_visit_images : npr_visit_neighbourhoods;
    if (state->request.history) *next++ = find_contact_events;
    return next;
}

/* The count past which the request has no use for the scan, or zero if it wants all counted. */
static uint64_t max_pairs_of(const Engine *engine, const SearchState *state)
{
    const npr_request *request = &state->request;
    const Storage *storage = &state->storage;
    const bool stores_all =
        request->output == NPR_OUTPUT_GROW || request->output == NPR_OUTPUT_DEVICE;
    if (!request->max_pairs) return npr_most_before_ranges(engine, state);
    if (!stores_all || request->reduction ||
        npr_storage_would_fit(engine, storage, &state->needs, request->max_pairs))
        return request->max_pairs;
    const uint64_t most = npr_storage_most(engine, storage, &state->needs);
    return smaller(request->max_pairs, larger(larger(most, state->sink.capacity), 1));
}

npr_status npr_attempt(Engine *engine, SearchState *state)
{
    const npr_request *request = &state->request;
    state->sink = (SinkBuffers){.kind = stores_pairs(request) ? SINK_PAIRS : SINK_COUNT,
                                .capacity = (uint32_t)npr_room_of(engine, state),
                                .pairs = npr_scans_into_callers_buffer(engine, request)
                                             ? (Buffer){.host = request->buffer}
                                             : state->storage.stores[STORE_PAIRS],
                                .counters = &state->storage.counters};
    state->sink.max_pairs = max_pairs_of(engine, state);
    state->attempts++;
    SearchStage stages[MAX_STAGES];
    const SearchStage *end = add_stages(engine, state, stages);
    for (const SearchStage *stage = stages; stage < end; stage++) TRY((*stage)(engine, state));
    TRY(npr_fetch_ahead(engine, state));
    state->phase = PHASE_SCANNING;
    return engine->runtime->record(engine, &state->event);
}
