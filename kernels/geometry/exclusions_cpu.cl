/* Copies a CPU index's exclusion keys into its sorted order. */
#include "../platform/kernel.h"
#include "exclusions.h"

/* A key that an entity lacks is replaced by one that it has, so that a scan need only check the
 * first for NO_KEY. `count` is that of the keys, as a constant. */
FUNCTION void sort_keys(GLOBAL const uint32_t *restrict by_row, size_t count,
                        GLOBAL const uint32_t *restrict rows, Range share,
                        GLOBAL uint32_t *restrict sorted, size_t column)
{
    FOR_MEMBERS (position, share) {
        PREFETCH_FOR_READING(by_row + rows[min_uint(position + 32, share.end - 1)] * count);
        GLOBAL const uint32_t *keys = by_row + rows[position] * count;
        uint32_t least = NO_KEY;
        for (size_t k = 0; k < count; k++) least = min_uint(keys[k], least);
        for (size_t k = 0; k < count; k++)
            sorted[k * column + position] = keys[k] == NO_KEY ? least : keys[k];
    }
}

KERNEL(sort_exclusions, SET)
{
    GLOBAL uint32_t *sorted =
        sorted_keys((Exclusions){own_exclusions, own_exclusion_count}, own_column);
    const Range share = own_share(count);
    if (own_exclusion_count == 1)
        sort_keys(own_exclusions, 1, own_items, share, sorted, own_column);
    else if (own_exclusion_count == 2)
        sort_keys(own_exclusions, 2, own_items, share, sorted, own_column);
    else
        sort_keys(own_exclusions, MAX_EXCLUSIONS, own_items, share, sorted, own_column);
}
