#include "swept.h"

#include "motion_bvh.h"
#include "set.h"
#include "verlet.h"
#include "watchdog.h"

bool npr_needs_sweeps(const Index *first, const Index *second)
{
    const bool differ = is_boxes(first->layout.variant) != is_boxes(second->layout.variant) ||
                        first->layout.margin != second->layout.margin;
    return has_displacements(first) || has_displacements(second) ||
           (differ && count_of(first) && count_of(second));
}

/* Where nothing has a displacement, the set that ranks higher gets the BVH. Best is one that seems
 * static, since its BVH will last: it has no margin, or has not changed since its last such search.
 * Next come boxes, which are more often a level than its particles. */
static int rank_for_bvh(const npr_set *set)
{
    const Index *index = &set->index;
    return 4 * (index->layout.margin == 0) + 2 * (set->swept_generation == index->generation) +
           is_boxes(index->layout.variant);
}

npr_status npr_plan_sweeps(Task *task, npr_set *first, npr_set *second)
{
    npr_set *const sets[2] = {first, second};
    bool *searches = task->sweeps.searches;
    task->traversal = TRAVERSE_SWEEPS;
    if (!count_of(&first->index) || !count_of(&second->index)) return NPR_OK;
    searches[0] = has_displacements(&first->index);
    searches[1] = has_displacements(&second->index) && has_two_sets(task);
    if (!searches[0] && !searches[1]) searches[rank_for_bvh(first) > rank_for_bvh(second)] = true;
    for (int k = 0; k < 2; k++) {
        const Index *index = &sets[k]->index;
        sets[k]->swept_generation = index->generation;
        /* A Verlet list reads both sides by row, and without a margin only a BVH has them so. */
        const bool needs_rows = index->layout.margin == 0 && sets[1 - k]->index.layout.margin > 0;
        if (!searches[1 - k] && !needs_rows && has_two_sets(task)) continue;
        task->sweeps.bvhs[k] = &sets[k]->motion_bvh;
        TRY(npr_reserve_motion_bvh(first->engine, &sets[k]->motion_bvh, index));
    }
    return NPR_OK;
}

static Chain sweep_chain(Engine *engine, const Task *task, npr_stage stage)
{
    const Index *index = task->sets[count_of(task->sets[0]) == 0];
    const KernelVariant variant =
        count_of(index) ? index->layout.variant : engine->variant_if_empty;
    return (Chain){engine, variant | VARIANT_BOXES, task->times, stage};
}

/* Of the two sets' own indexes. */
static SweptArguments swept_arguments(const Engine *engine, const Task *task, uint32_t side,
                                      const SinkBuffers *sink)
{
    const KernelBodies own = npr_sorted_bodies(engine, task->sets[side]);
    return (SweptArguments){.search = search_arguments(engine, task, side, ARRAY_SHAPES, sink),
                            BODY_ARGUMENTS(own, own)};
}

/* The sets' own tags and exclusions serve, since they are by row. Within one set, the entities
 * search in the BVH's order, by which they share their pairs. */
static void aim_at_bvh(SweptArguments *swept, const Task *task, uint32_t side)
{
    const Index *bvh = task->sweeps.bvhs[1 - side];
    const KernelBodies other = npr_bodies_by_row(task->sets[1 - side], array_at(bvh, ARRAY_BY_ROW));
    swept->other_plan = array_at(bvh, ARRAY_PLAN);
    swept->other_shapes = array_at(bvh, ARRAY_SHAPES);
    swept->other_items = array_at(bvh, ARRAY_ITEMS);
    swept->other_numbers = other.numbers;
    swept->other_layout = other.layout;
    swept->other_displacements = other.displacements;
    swept->nodes = array_at(bvh, ARRAY_NODES);
    swept->node_ends = array_at(bvh, ARRAY_NODE_ENDS);
    swept->leaf_displacements = array_at(bvh, ARRAY_LEAF_DISPLACEMENTS);
    swept->is_for_candidates = has_skin(task->sets[0]) || has_skin(task->sets[1]);
    if (has_two_sets(task)) return;
    swept->own_plan = swept->other_plan;
    swept->own_items = swept->other_items;
    swept->own_numbers = other.numbers;
    swept->own_layout = other.layout;
}

static void open_counters(const Chain *chain, const Task *task, const SinkBuffers *sink)
{
    for (uint32_t side = 0; side <= has_two_sets(task); side++) {
        const SweptArguments swept = swept_arguments(chain->engine, task, side, sink);
        if (side == 0) LAUNCH(chain, open_sweeps, 1, &swept);
        if (has_displacements(task->sets[side]))
            LAUNCH(chain, validate_sweeps, npr_groups_sharing(chain->engine, swept.count), &swept);
    }
}

npr_status npr_traverse_sweeps(Engine *engine, const Task *task, const SinkBuffers *sink)
{
    const Chain chain = sweep_chain(engine, task, NPR_STAGE_SCAN);
    for (uint32_t set = 0; set <= has_two_sets(task); set++) {
        if (task->sweeps.bvhs[set])
            TRY(npr_ready_motion_bvh(engine, task->times, task->sweeps.bvhs[set], task->sets[set]));
    }
    TRY(prepare(&chain, PROGRAM_SWEPT));
    open_counters(&chain, task, sink);
    uint64_t allowed_tests = 0;
    for (uint32_t side = 0; side < 2; side++) {
        if (!task->sweeps.searches[side] || !task->sweeps.bvhs[1 - side]) continue;
        SweptArguments swept = swept_arguments(engine, task, side, sink);
        aim_at_bvh(&swept, task, side);
        swept.max_tests = allowed_tests;
        npr_launch_in_parts(&chain, KERNEL_pair_by_sweeps,
                            npr_groups_searching(engine, swept.count), &swept.search);
        allowed_tests = swept.max_tests;
    }
    return end_chain(&chain);
}

static KernelBodies current_bodies(const Task *task, int set)
{
    return npr_bodies_by_row(task->sets[set], array_at(index_with_rows(task, set), ARRAY_BY_ROW));
}

npr_status npr_filter_sweeps(Engine *engine, const Task *task, const SinkBuffers *candidates,
                             const SinkBuffers *sink)
{
    for (int set = 0; set < 2; set++) TRY(npr_restore_rows(engine, task->times, task->sets[set]));
    const KernelBodies first = current_bodies(task, 0);
    const KernelBodies second = current_bodies(task, 1);
    SweptArguments swept = {.search = search_arguments(engine, task, 0, ARRAY_SHAPES, sink),
                            BODY_ARGUMENTS(own, first),
                            BODY_ARGUMENTS(other, second)};
    swept.candidates = address_of(&candidates->pairs);
    swept.candidate_counters = address_of(candidates->counters);

    SearchArguments skins = swept.search;
    if (!has_skin(task->sets[0])) skins.own_plan = NULL;
    if (!has_skin(task->sets[1])) skins.other_plan = NULL;
    const Chain chain = sweep_chain(engine, task, NPR_STAGE_MARGIN);
    Chain with_skin = chain;
    with_skin.variant = task->sets[!has_skin(task->sets[0])]->layout.variant;
    LAUNCH(&with_skin, begin_filtering, 1, &skins);
    LAUNCH(&chain, filter_sweeps, npr_groups_sharing(engine, candidates->capacity), &swept);
    return end_chain(&chain);
}

npr_status npr_measure_impacts(Engine *engine, Task *task, const ListArguments *lists, void *times,
                               int32_t *shifts, uint32_t capacity)
{
    const Chain chain = sweep_chain(engine, task, NPR_STAGE_LISTS);
    const KernelBodies first = npr_bodies_by_row(task->sets[0], lists->first_shapes);
    const KernelBodies second = npr_bodies_by_row(task->sets[1], lists->second_shapes);
    const ImpactArguments impacts = {BODY_ARGUMENTS(own, first),
                                     BODY_ARGUMENTS(other, second),
                                     .plan = lists->plan,
                                     .pairs = lists->pairs,
                                     .counters = lists->counters,
                                     .layout = lists->layout,
                                     .offsets = lists->offsets,
                                     .neighbours = lists->neighbours,
                                     .times = times,
                                     .shifts = shifts};
    TRY(prepare(&chain, PROGRAM_SWEPT));
    LAUNCH(&chain, measure_impacts, npr_groups_sharing(engine, capacity), &impacts);
    return end_chain(&chain);
}
