/* The kernels that build a tree and look into it. Both profiles have them, in a program of their
 * own, which is built only when a tree is first needed. */
#include "../parameters.h"
#include "../queries/answers.h"
#include "nodes.h"

KERNEL void build_bvh(INPUT_PARAMETERS, BvhFrame frame, Step step, PackedSpace space,
                       INDEX_PARAMETERS(own), __global BvhHead *head, __global Item *items,
                       __global uint *keys, __global Node *nodes)
{
    const Input input = INPUT_FROM_PARAMETERS;
    const Build build = {frame,
                         own_plan,
                         head,
                         items,
                         keys,
                         own_tags,
                         (__global uint *)own_cells,
                         {own_shapes, own_column},
                         (__global uint *)own_items,
                         nodes};
    if (step.kind == STEP_OPEN)
        open_build(&build, space);
    else
        take_step(&build, &input, step);
}

KERNEL void open_counters(INDEX_PARAMETERS(first), INDEX_PARAMETERS(second), Pass pass,
                       __global Counters *counters)
{
    if (worker() > 0) return;
    open_walk(INDEX_FROM_PARAMETERS(first), INDEX_FROM_PARAMETERS(second), pass, counters);
}

KERNEL void pair_by_bvh(INDEX_PARAMETERS(own), INDEX_PARAMETERS(other), __global const Node *nodes,
                         QuerySpec spec, Pass pass, __global Counters *counters, __global uint *pairs,
                         __global const Cancels *cancels)
{
    const Bvh bvh = {INDEX_FROM_PARAMETERS(other), nodes, 0, 0};
    if (!counters->has_failed && !counters->is_stopped)
        find_pairs(INDEX_FROM_PARAMETERS(own), &bvh, spec, 0,
                   (Sink){pairs, counters, pass, cancels});
}

KERNEL void answer_batch(__global const char *records, __global const uint *order,
                         INDEX_PARAMETERS(other), __global const Node *nodes, QuerySpec spec,
                         Pass pass, __global Counters *counters, __global uint *pairs,
                         __global const Cancels *cancels)
{
    const Bvh bvh = {INDEX_FROM_PARAMETERS(other), nodes, 0, 0};
    if (!counters->has_failed && !counters->is_stopped)
        answer_queries((QueryBatch){spec, records, order}, &bvh,
                       (Sink){pairs, counters, pass, cancels});
}

KERNEL void measure_lists(__global const char *records, QuerySpec spec, __global const Plan *plan,
                          ListLayout layout, __global const ulong *offsets,
                          __global const uint *neighbours, __global const Real *shapes,
                          __global Real *distances)
{
    const Answers answers = {layout, offsets, neighbours, shapes, distances};
    measure_answers((QueryBatch){spec, records, 0}, space_of(plan), &answers);
}
