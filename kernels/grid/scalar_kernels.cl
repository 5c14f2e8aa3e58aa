/* The grid's kernels that take one entity at a time. Vectors would gain them nothing, so the host
 * compiles them once for all instruction sets. */
#include "../platform/kernel.h"
#include "sample.h"
#include "schedule.h"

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
