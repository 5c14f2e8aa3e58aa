#include "outputs.h"

#include "base/numbers.h"
#include "lists.h"

bool npr_scans_into_callers_buffer(const Engine *engine, const npr_request *request)
{
    return request->output == NPR_OUTPUT_BUFFER && !is_on_device(engine);
}

static bool is_in_callers_buffer(const npr_request *request, Store output)
{
    return output == STORE_PAIRS && request->output == NPR_OUTPUT_BUFFER;
}

/* Other lists are made from pairs. */
static bool writes_lists_alone(const SearchState *state)
{
    const npr_request *request = &state->request;
    return state->task.pass.is_directed && request->lists && !request->history;
}

/* Of one value, or zero if the request has no such output. */
static uint32_t value_bytes(const SearchState *state, Store output)
{
    const npr_request *request = &state->request;
    const KernelVariant variant = state->task.sets[0]->layout.variant;
    const size_t bytes[OUTPUT_COUNT] = {
        [STORE_PAIRS] = request->reduction ||
                                (writes_lists_alone(state) && request->output != NPR_OUTPUT_BUFFER)
                            ? 0
                            : sizeof(npr_pair),
        [STORE_SLOTS] = request->history ? sizeof(uint32_t) : 0,
        [STORE_BEGAN] = request->history ? sizeof(npr_contact) : 0,
        [STORE_ENDED] = request->history ? sizeof(npr_contact) : 0,
        [STORE_OFFSETS] = request->lists ? sizeof(uint64_t) : 0,
        [STORE_NEIGHBOURS] = request->lists ? sizeof(uint32_t) : 0,
        [STORE_SHIFTS] = request->shifts ? sizeof(npr_shift) : 0,
        [STORE_DISTANCES] = request->distances ? real_bytes(variant) : 0,
        [STORE_VECTORS] = request->vectors ? dims_of(variant) * real_bytes(variant) : 0,
        [STORE_EDGE_I] = request->edge_index ? sizeof(int64_t) : 0,
        [STORE_EDGE_J] = request->edge_index ? sizeof(int64_t) : 0,
        [STORE_TIMES] = request->times ? real_bytes(variant) : 0,
        [STORE_ROW_COUNTS] = request->reduction == NPR_REDUCTION_COUNTS ? sizeof(uint32_t) : 0,
        [STORE_HISTOGRAM] = request->reduction == NPR_REDUCTION_HISTOGRAM ? sizeof(uint64_t) : 0,
    };
    return request->output == NPR_OUTPUT_NEIGHBOURS ? 0 : (uint32_t)bytes[output];
}

/* True if the caller reads this output from the search's own host memory. */
static bool is_read_in_place(const SearchState *state, Store output)
{
    const npr_request *request = &state->request;
    const bool is_left_out =
        (output == STORE_PAIRS && request->lists && !request->history) ||
        (request->events_only && (output == STORE_PAIRS || output == STORE_SLOTS));
    return request->output != NPR_OUTPUT_COUNT && request->output != NPR_OUTPUT_DEVICE &&
           value_bytes(state, output) && !is_in_callers_buffer(request, output) && !is_left_out;
}

Needs npr_needs_of(const Engine *engine, const SearchState *state)
{
    const npr_request *request = &state->request;
    const Task *task = &state->task;
    const uint64_t rows = count_of(task->sets[0]);
    const bool sorts = sorts_pairs(request) && !task->pass.is_directed;
    /* The values of the outputs whose size does not follow the pairs. */
    const uint64_t fixed[OUTPUT_COUNT] = {[STORE_OFFSETS] = rows + 1,
                                          [STORE_ROW_COUNTS] = rows + 1,
                                          [STORE_HISTOGRAM] = request->bin_count};
    Needs needs = {
        .per_pair = {[STORE_SPARE] = sorts ? sizeof(npr_pair) : 0, [STORE_COUNTS] = sorts}};
    for (Store k = 0; k < OUTPUT_COUNT; k++) {
        const uint32_t values = k >= STORE_NEIGHBOURS && task->pass.wants_both_ends ? 2 : 1;
        if (fixed[k])
            needs.fixed[k] = value_bytes(state, k) * fixed[k];
        else
            needs.per_pair[k] = value_bytes(state, k) * values;
        if (!needs_staging(engine) || !is_read_in_place(state, k)) continue;
        needs.fixed[STORE_STAGING + k] = needs.fixed[k];
        needs.per_pair[STORE_STAGING + k] = needs.per_pair[k];
    }
    if (npr_scans_into_callers_buffer(engine, request)) needs.per_pair[STORE_PAIRS] = 0;
    if (request->bin_count)
        needs.fixed[STORE_BIN_EDGES] =
            real_bytes(task->sets[0]->layout.variant) * (request->bin_count + 1);
    if (request->lists && stores_pairs(request) && !task->ghosts)
        needs.fixed[STORE_LIST_CURSORS] =
            sizeof(uint32_t) * (MAX_SHARES + npr_list_planes(engine) * rows);
    const bool measures_by_row =
        (request->shifts || request->distances || request->times) && !task->pass.is_directed;
    for (int set = 0; measures_by_row && set <= has_two_sets(task); set++) {
        const Layout *layout = &index_with_rows(task, set)->layout;
        if (!layout->bytes[ARRAY_BY_ROW] && !layout->bytes[ARRAY_QUERIES])
            needs.fixed[STORE_SHAPES + set] = shape_bytes(layout->variant) * layout->count;
    }
    return needs;
}

uint64_t npr_room_of(const Engine *engine, const SearchState *state)
{
    const npr_request *request = &state->request;
    if (request->output == NPR_OUTPUT_COUNT) return 0;
    uint64_t room = npr_storage_room(engine, &state->storage, &state->needs);
    return request->output == NPR_OUTPUT_BUFFER ? smaller(room, request->capacity) : room;
}

const Buffer *npr_store_in_use(const SearchState *state, Store store)
{
    static const Buffer empty;
    const bool is_used = state->needs.fixed[store] || state->needs.per_pair[store];
    return is_used ? &state->storage.stores[store] : &empty;
}

Range npr_listed_rows(const Task *task)
{
    const Pass pass = task->pass;
    return pass.partial ? (Range){pass.first_row, pass.end_row}
                        : (Range){0, count_of(task->sets[0])};
}

const Counters *npr_counters_of(const SearchState *state)
{
    const Storage *storage = &state->storage;
    return storage->counters.host ? storage->counters.host : storage->staged_counters.host;
}

void *npr_output_of(const SearchState *state, Store output)
{
    const Buffer *stores = state->storage.stores;
    if (is_in_callers_buffer(&state->request, output)) return state->request.buffer;
    if (!is_read_in_place(state, output)) return NULL;
    return stores[output].host ? stores[output].host : stores[STORE_STAGING + output].host;
}

static bool needs_fetch(const Engine *engine, const SearchState *state, Store output, uint64_t end)
{
    return is_on_device(engine) && npr_output_of(state, output) && end > state->fetched[output];
}

/* Queues the download of an output's bytes up to `end`. */
static npr_status fetch(Engine *engine, SearchState *state, Store output, uint64_t end)
{
    const uint64_t begin = state->fetched[output];
    state->fetched[output] = end;
    const Chain chain = task_chain(engine, &state->task, NPR_STAGE_DOWNLOAD);
    engine->runtime->read(&chain, &state->storage.stores[output], begin, end - begin,
                          (char *)npr_output_of(state, output) + begin);
    return end_chain(&chain);
}

/* A frame usually has about as much as the last. Fetching that with the counters saves a round
 * trip, and comes before the work of the next frame. Where nothing is copied, it fetches all. */
npr_status npr_fetch_ahead(Engine *engine, SearchState *state)
{
    const Storage *storage = &state->storage;
    for (Store k = 0; k < OUTPUT_COUNT; k++) {
        const Buffer *store = &storage->stores[k];
        const uint64_t likely = state->expected[k] + state->expected[k] / 32 + 512;
        const uint64_t end =
            store->host
                ? store->bytes
                : smaller(likely, smaller(store->bytes, storage->stores[STORE_STAGING + k].bytes));
        state->fetched[k] = 0;
        if (is_read_in_place(state, k) && needs_fetch(engine, state, k, end))
            TRY(fetch(engine, state, k, end));
    }
    if (!is_on_device(engine)) return NPR_OK;
    const Chain untimed = {.engine = engine};
    engine->runtime->read(&untimed, &storage->counters, 0, sizeof(Counters),
                          (void *)npr_counters_of(state));
    return end_chain(&untimed);
}

npr_status npr_fetch_outputs(Engine *engine, SearchState *state)
{
    const Counters *counters = npr_counters_of(state);
    const Range rows = npr_listed_rows(&state->task);
    const uint64_t entries = state->request.lists ? counters->entries : counters->written;
    const uint64_t counts[OUTPUT_COUNT] = {[STORE_PAIRS] = counters->written,
                                           [STORE_SLOTS] = counters->written,
                                           [STORE_BEGAN] = counters->began,
                                           [STORE_ENDED] = counters->ended,
                                           [STORE_OFFSETS] = rows.end - rows.begin + 1,
                                           [STORE_NEIGHBOURS] = entries,
                                           [STORE_SHIFTS] = entries,
                                           [STORE_DISTANCES] = entries,
                                           [STORE_VECTORS] = entries,
                                           [STORE_EDGE_I] = entries,
                                           [STORE_EDGE_J] = entries,
                                           [STORE_TIMES] = entries,
                                           [STORE_ROW_COUNTS] = rows.end - rows.begin,
                                           [STORE_HISTOGRAM] = state->request.bin_count};
    bool has_queued = false;
    for (Store k = 0; k < OUTPUT_COUNT; k++) {
        const uint64_t end = state->expected[k] = counts[k] * value_bytes(state, k);
        if (!needs_fetch(engine, state, k, end)) continue;
        TRY(fetch(engine, state, k, end));
        has_queued = true;
    }
    state->phase = PHASE_FETCHING;
    return has_queued ? engine->runtime->record(engine, &state->event) : NPR_OK;
}
