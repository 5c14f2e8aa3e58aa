#include "bvh.h"

#include "base/numbers.h"
#include "set.h"
#include "sort.h"
#include "watchdog.h"

/* The positions of a work-item on a GPU. One that measures ends with a few atomics on the bounds of
 * its run, so it takes more. */
#define POSITIONS_EACH 16
#define MEASURED_EACH 64

#define NARROW_LEVELS 2 /* They have at most 17 nodes, with 272 children. */
#define FEW_ENTITIES 4096

/* A CPU sorts a short key in two passes. Longer ones all cost as much as 32 bits. */
static uint32_t key_bits_for(uint32_t count, uint32_t spare_bits)
{
    const uint32_t bits = bit_width(count) + spare_bits;
    return bits > 2 * CPU_DIGIT_BITS ? 32 : bits;
}

/* Nodes are seldom more than one for a hundred entities. */
void npr_lay_out_bvh(Layout *layout, uint32_t sweep_axis)
{
    const uint32_t count = layout->count;
    const bool sweeps = layout->method == NPR_METHOD_SWEEP;
    const uint32_t inner_nodes = count / (2 * LEAF_SIZE + 1);
    uint64_t *bytes = layout->bytes;
    layout->bvh =
        (BvhFrame){.count = count,
                   .key_bits = {sweeps ? 32 : key_bits_for(count, 2), key_bits_for(count, 12)},
                   .rounds = sweeps || !inner_nodes ? 1 : MAX_ROUNDS,
                   .levels = (uint32_t)smaller(inner_nodes + 1, MAX_DEPTH),
                   .node_room = inner_nodes + MAX_DEPTH,
                   .sweep_axis = sweeps ? sweep_axis : NO_AXIS};
    bytes[ARRAY_ITEMS] = bytes[ARRAY_SPARE] = sizeof(Item) * ((uint64_t)count + MAX_LANES);
    bytes[ARRAY_HEAD] = sizeof(BvhHead) + WORD * RUN_BOUNDS * (count / LEAF_SIZE + 1);
    bytes[ARRAY_KEYS] = WORD * layout->bvh.rounds * count;
    bytes[ARRAY_NODES] = (uint64_t)layout->bvh.node_room *
                         NODE_BYTES(dims_of(layout->variant), real_bytes(layout->variant));
}

static void take_step(Chain *chain, BvhArguments *bvh, npr_stage stage, Step step)
{
    const uint32_t on_gpu = step.kind == STEP_MEASURE ? MEASURED_EACH : POSITIONS_EACH;
    const uint32_t each = is_gpu_profile(chain->engine) ? on_gpu : 1;
    chain->stage = stage;
    bvh->step = step;
    LAUNCH(chain, order_items, npr_groups_sharing(chain->engine, bvh->frame.count / each), bvh);
}

/* The head begins with counters, which tell the sort if the round has any work. */
static void sort_round(Chain *chain, const Index *index, uint32_t round)
{
    const SortArguments items = {.from = array_at(index, ARRAY_SPARE),
                                 .to = array_at(index, ARRAY_ITEMS),
                                 .room = count_of(index),
                                 .counters = array_at(index, ARRAY_HEAD),
                                 .counts = array_at(index, ARRAY_COUNTS)};
    const uint32_t bits = index->layout.bvh.key_bits[round > 0];
    chain->stage = NPR_STAGE_SORT;
    sort_items(chain, (PairSort){items, npr_key_passes(bits, &chain->engine->tuning)});
}

/* The levels that get a launch each. On a GPU, one group takes all those above, which have few
 * nodes, and one all those below, which seldom have any. */
static Range wide_levels(const Engine *engine, BvhFrame frame)
{
    if (!is_gpu_profile(engine)) return (Range){0, frame.levels};
    const uint32_t usual_depth = bit_width(frame.count / LEAF_SIZE) / 3 + 1;
    const uint32_t end = frame.count < FEW_ENTITIES ? 0 : min_uint(usual_depth + 2, frame.levels);
    return (Range){min_uint(NARROW_LEVELS, end), end};
}

LevelLaunch npr_launch_for_level(const Engine *engine, BvhFrame frame, uint32_t level)
{
    const Range wide = wide_levels(engine, frame);
    const Range levels = level < wide.begin ? (Range){0, wide.begin}
                         : level < wide.end ? (Range){level, level + 1}
                                            : (Range){wide.end, frame.levels};
    const uint32_t each = is_gpu_profile(engine) ? POSITIONS_EACH : 1;
    const bool is_shared = levels.end - levels.begin > 1;
    return (LevelLaunch){levels, is_shared ? 1 : npr_groups_sharing(engine, frame.count / each)};
}

/* Splits the nodes from the top down, and then fits their boxes from the bottom up. */
static void make_nodes(Chain *chain, BvhArguments *bvh)
{
    chain->stage = NPR_STAGE_CELLS;
    for (uint32_t level = 0; level < bvh->frame.levels; level = bvh->levels.end) {
        const LevelLaunch launch = npr_launch_for_level(chain->engine, bvh->frame, level);
        bvh->levels = launch.levels;
        LAUNCH(chain, split_nodes, launch.groups, bvh);
    }
    for (uint32_t end = bvh->frame.levels; end > 0; end = bvh->levels.begin) {
        const LevelLaunch launch = npr_launch_for_level(chain->engine, bvh->frame, end - 1);
        bvh->levels = launch.levels;
        LAUNCH(chain, fit_boxes, launch.groups, bvh);
    }
}

void npr_build_bvh(Chain *chain, const Index *index, const KernelInput *shapes)
{
    BvhFrame frame = index->layout.bvh;
    frame.most_rounds = frame.rounds;
    if (index->bvh_rounds && !chain->engine->is_capturing)
        frame.rounds = min_uint(index->bvh_rounds, frame.rounds);
    BvhArguments bvh = {INPUT_ARGUMENTS(shapes),
                        INDEX_ARGUMENTS(own, index, ARRAY_SHAPES),
                        .frame = frame,
                        .space = index->layout.space,
                        .head = array_at(index, ARRAY_HEAD),
                        .items = array_at(index, ARRAY_SPARE),
                        .keys = array_at(index, ARRAY_KEYS),
                        .nodes = array_at(index, ARRAY_NODES)};
    take_step(chain, &bvh, NPR_STAGE_KEYS, (Step){STEP_OPEN, 0});
    for (uint32_t round = 0; round < frame.rounds; round++) {
        take_step(chain, &bvh, NPR_STAGE_KEYS, (Step){STEP_MEASURE, round});
        take_step(chain, &bvh, NPR_STAGE_KEYS, (Step){STEP_KEY, round});
        sort_round(chain, index, round);
        take_step(chain, &bvh, NPR_STAGE_KEYS, (Step){STEP_CLOSE, round});
    }
    take_step(chain, &bvh, NPR_STAGE_GATHER, (Step){STEP_GATHER, frame.rounds});
    make_nodes(chain, &bvh);
}

/* If both sets have a BVH, a CPU has the smaller set query, for the least work, and a GPU the
 * larger, so that no work-item has much of it. */
void npr_choose_traversal(const Engine *engine, Task *task)
{
    const Layout *first = &task->sets[0]->layout;
    const Layout *second = &task->sets[1]->layout;
    const bool has_bvh = first->count && second->count && (is_bvh(first) || is_bvh(second));
    task->traversal = has_bvh ? TRAVERSE_BVH : TRAVERSE_GRIDS;
    task->querying = has_bvh && has_two_sets(task) && is_bvh(first) &&
                     (!is_bvh(second) || (first->count > second->count) != is_gpu_profile(engine));
    task->spec = (QuerySpec){.kind = QUERY_PAIRS,
                             .count = count_of(task->sets[task->querying]),
                             .slices = 1,
                             .sweep_axis = first->bvh.sweep_axis};
}

/* The counters report each set's invalid entities. A batch is opened as a search within its set
 * or, if its queries have yet to be validated, of that set against their faults. */
npr_status npr_open_bvh_counters(Chain *chain, const Task *task, const SinkBuffers *sink)
{
    TRY(prepare(chain, PROGRAM_BVH));
    chain->stage = NPR_STAGE_SCAN;
    Task reported = *task;
    if (has_queries(task)) {
        reported.sets[0] = task->sets[1];
        reported.pass.side = SIDE_WITHIN;
    }
    SearchArguments sets = search_arguments(chain->engine, &reported, 0, ARRAY_SHAPES, sink);
    sets.bvh_plan = array_at(task->sets[1 - task->querying], ARRAY_PLAN);
    if (array_at(task->sets[0], ARRAY_QUERY_FAULTS)) {
        sets.other_plan = array_at(task->sets[0], ARRAY_QUERY_FAULTS);
        sets.pass.side = SIDE_FIRST;
    }
    LAUNCH(chain, open_counters, 1, &sets);
    return NPR_OK;
}

static KernelId kernel_for(const Chain *chain, const Task *task)
{
    if (!has_queries(task)) return KERNEL_pair_by_bvh;
    const bool as_casts =
        task->spec.cast || (is_ray(task->spec.kind) && (chain->variant & VARIANT_IN_SPACE));
    return as_casts && is_gpu_profile(chain->engine) ? KERNEL_answer_casts : KERNEL_answer_batch;
}

static npr_status traverse(Chain *chain, const Task *task, const HostForest *forest,
                           const SinkBuffers *sink)
{
    TRY(npr_open_bvh_counters(chain, task, sink));
    const Index *bvh = task->sets[1 - task->querying];
    SearchArguments search =
        search_arguments(chain->engine, task, task->querying, ARRAY_SHAPES, sink);
    search.nodes = array_at(bvh, ARRAY_NODES);
    search.keys = array_at(bvh, ARRAY_KEYS);
    search.callback = forest;
    search.queries = array_at(task->sets[0], ARRAY_QUERIES);
    const uint32_t groups =
        npr_groups_searching(chain->engine, (uint64_t)task->spec.count * task->spec.slices);
    npr_launch_in_parts(chain, kernel_for(chain, task), groups, &search);
    return end_chain(chain);
}

npr_status npr_traverse_bvh(Chain *chain, const Task *task, const SinkBuffers *sink)
{
    if (!task->edited) return traverse(chain, task, NULL, sink);
    HostForest forest;
    npr_list_bvhs(task->edited, &forest);
    Task of_base = *task;
    of_base.sets[1] = task->edited->base;
    return traverse(chain, &of_base, &forest, sink);
}
