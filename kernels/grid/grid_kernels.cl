/* The kernels that plan a grid and its scan, and that copy shapes to and from an index's order.
 * Both profiles use them. */
#include "../platform/kernel.h"
#include "../verlet/displacement.h"
#include "plan.h"

KERNEL(open_plan, SET)
{
    if (member() > 0) return;
    own_plan->space = space;
    own_plan->skin_is_too_wide = false;
}

KERNEL(sample_entities, GRID)
{
    const Input input = INPUT_FROM_PARAMETERS;
    const Range share = own_share(frame.sample_count);
    FOR_MEMBERS (k, share)
        draw_entry(space_of(own_plan), (Sample){sample, frame.sample_count}, k, &input,
                   frame.count);
}

KERNEL(plan_levels, GRID)
{
    SHARED uint32_t scratch[GROUP_SCRATCH];
    make_plan(scratch, own_plan, (Sample){sample, frame.sample_count}, frame);
}

KERNEL(weigh_levels, SEARCH)
{
    SHARED uint32_t costs[LEVEL_PAIRS];
    weigh_descents(costs, INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), pass.side,
                   own_share(count));
}

KERNEL(schedule_levels, SEARCH)
{
    SHARED uint32_t scratch[GROUP_SCRATCH];
    schedule_scan(scratch, INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), pass,
                  counters);
}

KERNEL(unsort_shapes, SET)
{
    unsort_share(INDEX_FROM_PARAMETERS(own), own_share(count), to);
}

/* A group's share is whole vectors, since it stores them. */
KERNEL(check_displacements, SET)
{
    const Input input = INPUT_FROM_PARAMETERS;
    const Range vectors = own_share((count + LANES - 1) / LANES);
    const Range share = {vectors.begin * LANES, min_uint(vectors.end * LANES, count)};
    check_skins(INDEX_FROM_PARAMETERS(own), &input, share, (Sorted){to, own_column}, margin);
}
