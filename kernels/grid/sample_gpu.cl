/* The sample: a work-item for each entry. */
#include "../parameters.h"
#include "sample.h"

KERNEL void sample_entities(INPUT_PARAMETERS, Frame frame, __global const Plan *plan,
                            __global Real *sample)
{
    Input input = INPUT_FROM_PARAMETERS;
    uint index = get_global_id(0);
    if (index < frame.sample_count)
        draw_entry(space_of(plan), (Sample){sample, frame.sample_count}, index, &input,
                   frame.count);
}

/* The work-items of one slice cover the whole sample, and each looks `slice` entries further. */
KERNEL void sample_gaps(Frame frame, __global Real *sample, uint slice)
{
    uint width = (frame.sample_count + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE;
    uint first = (uint)get_global_id(0) % width;
    uint begin = (uint)get_global_id(0) / width * slice;
    uint end = min(begin + slice, frame.sample_count / 2);
    if (first < frame.sample_count)
        measure_gaps((Sample){sample, frame.sample_count}, first, begin, end);
}
