/* Copies a CPU index's exclusion keys into its sorted order. */
#include "../platform/kernel.h"
#include "exclusions.h"

/* A key that an entity lacks is replaced by one that it has, so that a scan need only check the
 * first for NO_KEY. */
KERNEL(sort_exclusions, SET)
{
    const Exclusions exclusions = {own_exclusions, own_exclusion_count};
    GLOBAL const uint32_t *rows = own_items;
    GLOBAL uint32_t *sorted = sorted_keys(exclusions, own_column);
    const Range share = own_share(count);
    FOR_MEMBERS (position, share) {
        GLOBAL const uint32_t *keys = exclusions.keys + (size_t)rows[position] * exclusions.count;
        uint32_t least = NO_KEY;
        for (size_t k = 0; k < exclusions.count; k++) least = min_uint(keys[k], least);
        for (size_t k = 0; k < MAX_EXCLUSIONS; k++) {
            const uint32_t key = k < exclusions.count ? keys[k] : NO_KEY;
            sorted[k * own_column + position] = key == NO_KEY ? least : key;
        }
    }
}
