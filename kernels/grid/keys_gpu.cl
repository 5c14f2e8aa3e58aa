/* Keys: a group for each of the sort's tiles. It also does the counting of the sort's first pass.
 *
 * In:  the caller's shapes and the plan.
 * Out: a (key, row) item for each entity, and the first invalid row in the plan. */
#include "../sort/tiles_gpu.cl"
#include "stencil.h"

KERNEL(key_entities, GRID)
{
    const uint count = frame.count;
    SHARED uint histogram[GROUP_SIZE];
    Input input = INPUT_FROM_PARAMETERS;
    Shapes shapes[SORT_ITEMS];
    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++) shapes[k] =
        read_row(&input, min_uint(index_in_tile(k), count - 1));
    uint2 own[SORT_ITEMS];
    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++)
    {
        uint row = min_uint(index_in_tile(k), count - 1);
        own[k] =
            make_uint2(cell_keys(own_plan, shapes[k], row, group_shifts(own_tags, row, 1)), row);
        if (index_in_tile(k) < count) ((GLOBAL uint2 *)unsorted)[row] = own[k];
    }
    count_tile(histogram, own, count, digit, counts);
}
