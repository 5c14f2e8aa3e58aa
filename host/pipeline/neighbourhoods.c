#include "neighbourhoods.h"

#include "base/numbers.h"
#include "bvh.h"
#include "grid.h"
#include "lists.h"
#include "outputs.h"
#include "set.h"
#include "watchdog.h"

#include <math.h>

#define MOST_PREFETCHED 64

npr_status npr_index_for_neighbourhoods(Task *task, npr_set *first, npr_set *second)
{
    npr_set *const sets[2] = {first, second};
    const bool has_bvh = is_bvh(&first->index.layout) && count_of(&first->index);
    for (int k = 0; k < 2; k++) {
        const Layout *layout = &sets[k]->index.layout;
        const bool needs_bvh = layout->margin > 0 || (k == 1 && has_bvh && !is_bvh(layout));
        if (!needs_bvh || !layout->count) continue;
        TRY(npr_ready_fallback_bvh(sets[k]));
        task->sets[k] = fallback_bvh_of(sets[k]);
    }
    task->traversal = is_bvh(&task->sets[1]->layout) || is_bvh(&task->sets[0]->layout)
                          ? TRAVERSE_BVH
                          : TRAVERSE_GRIDS;
    if (!count_of(task->sets[0]) || !count_of(task->sets[1])) task->traversal = TRAVERSE_GRIDS;
    task->querying = 0;
    task->pass.is_directed = true;
    return NPR_OK;
}

static NeighbourSpec spec_of(const SearchState *state)
{
    const npr_request *request = &state->request;
    const Task *task = &state->task;
    const bool is_histogram = request->reduction == NPR_REDUCTION_HISTOGRAM;
    const bool counts_twice = !has_two_sets(task) && !is_histogram && !request->max_neighbours;
    const uint64_t entries = (1 + counts_twice) * state->last_count;
    /* The count within a distance varies by about its root, and grows with a power of it. */
    const double spread = request->max_neighbours ? 1 / sqrt(request->max_neighbours) : 0;
    return (NeighbourSpec){
        .sink = TO_LENGTHS,
        .entries_per_pair = 1 + counts_twice,
        .sorted = request->sorted || request->max_neighbours,
        .shifts = request->shifts,
        .distances = request->distances || is_histogram,
        .nearest = request->max_neighbours,
        .widening = (float)(1 + 6 * spread / dims_of(task->sets[0]->layout.variant)),
        .usual_length =
            (uint32_t)smaller(entries / larger(count_of(task->sets[0]), 1), MOST_PREFETCHED)};
}

/* Opens the counters, and returns the arguments of the traversal. */
static npr_status open_traversal(Chain *chain, const SearchState *state, SearchArguments *search)
{
    Task task = state->task;
    if (task.fallback.bvh) {
        for (int set = 0; set < 2; set++) {
            if (task.sets[set] == task.fallback.index) task.sets[set] = task.fallback.bvh;
        }
        task.traversal = TRAVERSE_BVH;
        task.pass.if_wasteful = GO_ON;
    }
    *search = search_arguments(chain->engine, &task, 0, ARRAY_SHAPES, &state->sink);
    search->neighbour_spec = spec_of(state);
    search->max_pairs =
        smaller(search->max_pairs, UINT64_MAX / 2 - 1) * search->neighbour_spec.entries_per_pair;
    if (search->max_pairs) search->max_pairs += search->neighbour_spec.entries_per_pair - 1;
    if (task.traversal == TRAVERSE_GRIDS) return npr_schedule_grids(chain, &task, &state->sink);
    search->nodes = array_at(task.sets[1], ARRAY_NODES);
    return npr_open_bvh_counters(chain, &task, &state->sink);
}

static void visit(const Chain *chain, SearchArguments search)
{
    npr_launch_in_parts(chain, KERNEL_visit_neighbourhoods,
                        npr_groups_searching(chain->engine, search.count), &search);
}

/* From the lengths to the lists. */
static void write_lists(Chain *chain, const SearchState *state, SearchArguments search)
{
    chain->stage = NPR_STAGE_LISTS;
    npr_sum_lengths(chain, search.count, search.list_totals, search.counters,
                    store_at(state, STORE_OFFSETS));
    search.neighbour_spec.sink = TO_LISTS;
    search.neighbour_spec.is_repeat = true;
    search.pairs = store_at(state, STORE_NEIGHBOURS);
    search.shifts = store_at(state, STORE_SHIFTS);
    search.distances = store_at(state, STORE_DISTANCES);
    visit(chain, search);
}

static void aim_at_histogram(const Chain *chain, const SearchState *state, SearchArguments *search)
{
    const Buffer *edges = npr_store_in_use(state, STORE_BIN_EDGES);
    const BinEdges *given = &state->bin_edges;
    chain->engine->runtime->write(chain, edges, 0, state->needs.fixed[STORE_BIN_EDGES],
                                  given->thresholds);
    search->neighbour_spec.sink = TO_HISTOGRAM;
    search->neighbour_spec.bin_count = state->request.bin_count;
    search->neighbour_spec.bins_per_unit = given->bins_per_unit;
    search->bin_edges = address_of(edges);
    search->histogram = store_at(state, STORE_HISTOGRAM);
    LAUNCH(chain, clear_histogram, 1, search);
}

npr_status npr_visit_neighbourhoods(Engine *engine, SearchState *state)
{
    const npr_request *request = &state->request;
    Chain chain = task_chain(engine, &state->task, NPR_STAGE_SCAN);
    SearchArguments search;
    state->candidates.are_fresh = true;
    TRY(prepare(&chain, PROGRAM_NEIGHBOURHOODS));
    if (state->sink.kind == SINK_PAIRS) TRY(prepare(&chain, PROGRAM_ROWS));
    TRY(open_traversal(&chain, state, &search));
    chain.stage = NPR_STAGE_SCAN;
    if (request->reduction == NPR_REDUCTION_HISTOGRAM) {
        aim_at_histogram(&chain, state, &search);
    } else if (request->reduction == NPR_REDUCTION_COUNTS) {
        search.list_totals = store_at(state, STORE_ROW_COUNTS);
    } else if (request->output == NPR_OUTPUT_NEIGHBOURS) {
        search.neighbour_spec.sink = TO_CALLBACK;
        search.callback = &state->callbacks.for_kernel;
    } else {
        search.neighbour_spec.is_in_cursors = true;
        search.list_totals = store_at(state, STORE_LIST_CURSORS);
    }
    visit(&chain, search);
    LAUNCH(&chain, settle_neighbourhoods, 1, &search);
    if (state->sink.kind == SINK_PAIRS) write_lists(&chain, state, search);
    return end_chain(&chain);
}
