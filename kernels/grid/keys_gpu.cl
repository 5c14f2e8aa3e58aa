/* Keys: a group for each of the sort's tiles. It also does the counting of the sort's first pass.
 *
 * In:  the caller's shapes and the plan.
 * Out: a (key, row) item for each entity, and the first invalid row in the plan. */
#include "../parameters.h"
#include "stencil.h"
#include "../sort/tiles_gpu.cl"

KERNEL void key_entities(INPUT_PARAMETERS, __global const Tag *tags, uint count,
                         __global Plan *plan, __global uint2 *items, Digit digit,
                         __global uint *counts)
{
    __local uint histogram[GROUP_SIZE];
    Input input = INPUT_FROM_PARAMETERS;
    Shapes shapes[SORT_ITEMS];
    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++) shapes[k] =
        read_row(&input, min(index_in_tile(k), count - 1));
    uint2 own[SORT_ITEMS];
    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++)
    {
        uint row = min(index_in_tile(k), count - 1);
        own[k] = (uint2)(cell_keys(plan, shapes[k], row, group_shifts(tags, row, 1)), row);
        if (index_in_tile(k) < count) items[row] = own[k];
    }
    count_tile(histogram, own, count, digit, counts);
}
