/* Keys, a chunk at a time.
 *
 * In:  the caller's shapes and the plan.
 * Out: every row's key, and how many of the chunk's keys fall in each part. A part is a run of keys
 *      short enough that its cells and entities fit in a core's cache. */
#ifndef NPR_KEYS_H
#define NPR_KEYS_H

#include "digits.h"

FUNCTION void compute_keys(GLOBAL Plan *plan, const Input *input, Range rows, Parts parts,
                           GLOBAL uint32_t *keys, GLOBAL uint32_t *part_counts)
{
    for (uint32_t part = 0; part < parts.count; part++) part_counts[part] = 0;
    for (uint32_t row = rows.begin; row < rows.end; row += LANES) {
        Uints batch = lesser_uint(row + lane_numbers(), splat_uint(rows.end - 1));
        store_uints(keys + row, cell_keys(plan, input, batch));
    }
    for (uint32_t row = rows.begin; row < rows.end; row++) part_counts[keys[row] >> parts.shift]++;
}

#endif
