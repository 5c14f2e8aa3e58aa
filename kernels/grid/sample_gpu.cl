/* The sample: how close its entries are to each other. */
#include "sample.h"

/* The work-items of one slice cover the whole sample, and each looks `gap_slice` entries further.
 */
KERNEL(sample_gap_slices, GRID)
{
    uint width = (frame.sample_count + GROUP_SIZE - 1) / GROUP_SIZE * GROUP_SIZE;
    uint first = worker() % width;
    uint begin = worker() / width * gap_slice;
    uint end = min_uint(begin + gap_slice, frame.sample_count / 2);
    if (first < frame.sample_count)
        measure_gaps((Sample){sample, frame.sample_count}, first, begin, end);
}
