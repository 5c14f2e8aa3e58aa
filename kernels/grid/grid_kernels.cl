/* The kernels that plan a grid and its scan, and that check its entities' skins. Both profiles use
 * them. */
#include "../platform/kernel.h"
#include "../verlet/displacement.h"
#include "plan.h"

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

/* A group's share is whole vectors, since it stores them. */
KERNEL(check_displacements, SET)
{
    const Input input = INPUT_FROM_PARAMETERS;
    const Range vectors = own_share((count + LANES - 1) / LANES);
    const Range share = {vectors.begin * LANES, min_uint(vectors.end * LANES, count)};
    check_skins(INDEX_FROM_PARAMETERS(own), &input, share, (Sorted){to, own_column}, margin);
}
