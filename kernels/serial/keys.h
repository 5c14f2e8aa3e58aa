/* Keys, a chunk at a time.
 *
 * In:  the caller's shapes and the plan.
 * Out: every row's key, and how many of the chunk's keys fall in each part. A part is a run of keys
 *      short enough that its cells and entities fit in a core's cache. */
#ifndef NPR_KEYS_H
#define NPR_KEYS_H

#include "digits.h"

OUTLINED void compute_keys(GLOBAL Plan *plan, const Input *restrict input, GLOBAL const Tag *tags,
                           Range rows, Parts parts, GLOBAL uint32_t *keys,
                           GLOBAL uint32_t *part_counts)
{
    for (uint32_t part = 0; part < parts.count; part++) part_counts[part] = 0;
    uint32_t next = rows.begin;
    for (; next + LANES <= rows.end; next += LANES) {
        Uints shift = group_shifts(tags, next + lane_numbers(), ALL_LANES);
        store_uints(keys + next, cell_keys(plan, read_rows(input, next, 1), next, shift));
    }
    for (; next < rows.end; next++) {
        Uints shift = group_shifts(tags, splat_uint(next), 1);
        keys[next] = LANE(cell_keys(plan, read_row(input, next), next, shift), 0);
    }
    for (uint32_t row = rows.begin; row < rows.end; row++) part_counts[keys[row] >> parts.shift]++;
}

#endif
