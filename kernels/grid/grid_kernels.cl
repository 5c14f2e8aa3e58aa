/* The kernels that decide how a frame is searched, and that copy to and from its index's order.
 * Both profiles use them. */
#include "../parameters.h"
#include "../verlet/displacement.h"
#include "plan.h"
#include "schedule.h"

KERNEL void open_plan(PackedSpace space, __global Plan *plan)
{
    if (member() > 0) return;
    plan->space = space;
    plan->skin_is_too_wide = false;
}

KERNEL void plan_levels(Frame frame, __global Real *sample, __global Plan *plan)
{
    __local uint scratch[GROUP_SCRATCH];
    make_plan(scratch, plan, (Sample){sample, frame.sample_count}, frame);
}

KERNEL void weigh_levels(INDEX_PARAMETERS(own), INDEX_PARAMETERS(other), uint side, uint share)
{
    __local uint costs[LEVEL_PAIRS];
    uint begin = get_group_id(0) * share;
    weigh_descents(costs, INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), side,
                   (Range){begin, begin + share});
}

KERNEL void schedule_levels(INDEX_PARAMETERS(first), INDEX_PARAMETERS(second), Pass pass,
                            __global Counters *counters)
{
    __local uint scratch[GROUP_SCRATCH];
    schedule_scan(scratch, INDEX_FROM_PARAMETERS(first), INDEX_FROM_PARAMETERS(second), pass,
                  counters);
}

KERNEL void unsort_shapes(INDEX_PARAMETERS(own), uint count, __global Real *by_row)
{
    unsort_share(INDEX_FROM_PARAMETERS(own), own_share(count), by_row);
}

/* `share` is whole vectors. */
KERNEL void follow_entities(INPUT_PARAMETERS, INDEX_PARAMETERS(own), uint count, uint share,
                            __global Real *current, float margin)
{
    Input input = INPUT_FROM_PARAMETERS;
    uint begin = get_group_id(0) * share;
    follow_shapes(INDEX_FROM_PARAMETERS(own), &input, (Range){begin, min(begin + share, count)},
                  (Sorted){current, own_column}, margin);
}
