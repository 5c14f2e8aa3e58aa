/* The kernels that build a BVH and traverse it. Both profiles use them. */
#include "../platform/kernel.h"
#include "../queries/answers.h"
#include "nodes.h"

#define BUILD_FROM_PARAMETERS                                                                      \
    {                                                                                              \
        frame, own_plan, head, items, keys, own_tags, {own_shapes, own_column}, own_items, nodes   \
    }

KERNEL(order_items, BVH)
{
    const Input input = INPUT_FROM_PARAMETERS;
    const Build build = BUILD_FROM_PARAMETERS;
    if (step.kind == STEP_OPEN)
        open_build(&build, space);
    else
        take_step(&build, &input, step);
}

/* Each level waits for the one before it, so a launch for several of them has one group. */
KERNEL(split_nodes, BVH)
{
    const Build build = BUILD_FROM_PARAMETERS;
    for (uint32_t level = levels.begin; level < levels.end; level++) {
        split_level(&build, level);
        group_wait_for_global();
    }
}

KERNEL(fit_boxes, BVH)
{
    const Build build = BUILD_FROM_PARAMETERS;
    for (uint32_t level = levels.end; level > levels.begin; level--) {
        fit_nodes(&build, level - 1);
        group_wait_for_global();
    }
}

KERNEL(open_counters, SEARCH)
{
    if (worker() > 0) return;
    open_walk(INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), pass, counters);
    check_rounds(bvh_plan, pass, counters);
}

/* Only the C path sweeps, so a device's program does without that code. */
KERNEL(pair_by_bvh, SEARCH)
{
    const Bvh bvh = {INDEX_FROM_PARAMETERS(other), nodes, 0, 0};
    if (is_running(counters))
        find_pairs(INDEX_FROM_PARAMETERS(own), owners, &bvh, spec, ON_HOST ? keys : 0,
                   SINK_FROM_PARAMETERS);
}

/* On the C path, `callback` may be the forest of an edited set. */
KERNEL(answer_batch, SEARCH)
{
#if ON_HOST
    Bvh bvhs[MAX_HOST_BVHS] = {{INDEX_FROM_PARAMETERS(other), nodes, 0, 0}};
    const uint32_t bvh_count = callback ? open_forest(callback, bvhs) : 1;
#else
    const Bvh bvhs[1] = {{INDEX_FROM_PARAMETERS(other), nodes, 0, 0}};
    const uint32_t bvh_count = 1;
#endif
#ifdef GPU_PROFILE
    if (ANY_SPACE && is_ray(spec.kind)) return;
    spec.cast = CAST_POINT;
#endif
    if (is_running(counters))
        answer_queries((QueryBatch){spec, queries, own_items}, space_of(bvhs[0].index.plan), bvhs,
                       bvh_count, SINK_FROM_PARAMETERS);
}

KERNEL(measure_lists, LIST)
{
    const Answers answers = {layout, offsets, neighbours, second_shapes, distances};
#ifdef GPU_PROFILE
    spec.cast = CAST_POINT;
#endif
    measure_answers((QueryBatch){spec, queries, 0}, space_of(plan), &answers);
}

/* A GPU has kernels of its own for casts, whose rule would cost every other query registers.
 * No ray needs a space, so in the variants that have one, answer_casts takes plain rays too. */
#ifdef GPU_PROFILE
KERNEL(answer_casts, SEARCH)
{
    const Bvh bvh = {INDEX_FROM_PARAMETERS(other), nodes, 0, 0};
    if (is_ray(spec.kind) && is_running(counters))
        answer_queries((QueryBatch){spec, queries, own_items}, 0, &bvh, 1, SINK_FROM_PARAMETERS);
}

KERNEL(measure_casts, LIST)
{
    const Answers answers = {layout, offsets, neighbours, second_shapes, distances};
    if (is_ray(spec.kind)) measure_answers((QueryBatch){spec, queries, 0}, 0, &answers);
}
#endif
