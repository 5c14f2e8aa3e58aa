/* Counting the digits of one of the sort's tiles: see radix_gpu.cl. */
#ifndef NPR_TILES_GPU_CL
#define NPR_TILES_GPU_CL

#include "../platform/group.h"

#define TILE (GROUP_SIZE * SORT_ITEMS)

FUNCTION uint digit_of(uint2 item, Digit digit)
{
    return (digit.word ? item.y : item.x) >> digit.shift & (digit.values - 1);
}

/* Where a work-item's k-th item is, when the tile is counted. */
FUNCTION uint index_in_tile(uint k)
{
    return group_number() * TILE + k * GROUP_SIZE + member();
}

FUNCTION void count_tile(LOCAL uint *histogram, const uint2 *own, uint count, Digit digit,
                         GLOBAL uint *counts)
{
    histogram[member()] = 0;
    group_wait();
    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++)
    {
        if (index_in_tile(k) < count) fetch_add(&histogram[digit_of(own[k], digit)], 1);
    }
    group_wait();
    if (member() < digit.values) {
        counts[member() * (group_count() + 1) + group_number()] = histogram[member()];
    }
}

#endif
