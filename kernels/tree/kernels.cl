/* The kernels that build a tree and look into it. Both profiles have them, in a program of their
 * own, which is built only when a tree is first needed. */
#include "../input.cl"
#include "../queries/answers.h"
#include "nodes.h"

KERNEL void build_tree(INPUT_PARAMETERS, TreeFrame frame, Step step, PackedSpace space,
                       INDEX_PARAMETERS(own), __global TreeHead *head, __global Item *items,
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

KERNEL void open_tally(INDEX_PARAMETERS(first), INDEX_PARAMETERS(second), Pass pass,
                       __global Tally *tally)
{
    if (worker() > 0) return;
    open_walk(INDEX_FROM_PARAMETERS(first), INDEX_FROM_PARAMETERS(second), pass, tally);
}

KERNEL void pair_by_tree(INDEX_PARAMETERS(own), INDEX_PARAMETERS(other), __global const Node *nodes,
                         Asking asking, Pass pass, __global Tally *tally, __global uint *pairs,
                         __global const Cancels *cancels)
{
    const Tree tree = {INDEX_FROM_PARAMETERS(other), nodes, 0, 0};
    if (!tally->has_failed && !tally->is_stopped)
        find_pairs(INDEX_FROM_PARAMETERS(own), &tree, asking, 0,
                   (Output){pairs, tally, pass, cancels});
}

KERNEL void answer_batch(__global const char *records, __global const uint *order,
                         INDEX_PARAMETERS(other), __global const Node *nodes, Asking asking,
                         Pass pass, __global Tally *tally, __global uint *pairs,
                         __global const Cancels *cancels)
{
    const Tree tree = {INDEX_FROM_PARAMETERS(other), nodes, 0, 0};
    if (!tally->has_failed && !tally->is_stopped)
        answer_queries((Queries){asking, records, order}, &tree,
                       (Output){pairs, tally, pass, cancels});
}

KERNEL void measure_lists(__global const char *records, Asking asking, __global const Plan *plan,
                          ListLayout layout, __global const ulong *offsets,
                          __global const uint *neighbours, __global const Real *shapes,
                          __global Real *distances)
{
    const Answers answers = {layout, offsets, neighbours, shapes, distances};
    measure_answers((Queries){asking, records, 0}, space_of(plan), &answers);
}
