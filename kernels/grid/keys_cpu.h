/* Keys, a chunk at a time.
 *
 * In:  the caller's shapes and the plan.
 * Out: every row's key, and how many of the chunk's keys fall in each part. A part is a run of keys
 *      short enough that its cells and entities fit in a core's cache. */
#ifndef NPR_KEYS_CPU_H
#define NPR_KEYS_CPU_H

#include "stencil.h"

#define ROWS_AHEAD 256

OUTLINED void compute_keys(GLOBAL Plan *plan, const Input *restrict input, GLOBAL const Tag *tags,
                           Range rows, Parts parts, GLOBAL uint32_t *keys,
                           GLOBAL uint32_t *part_counts)
{
    for (uint32_t part = 0; part < parts.count; part++) part_counts[part] = 0;
    for (uint32_t next = rows.begin; next < rows.end;) {
        const bool is_whole = next + LANES <= rows.end; /* The last few go one at a time. */
        FOR_COMPONENTS (c) { /* Staggered, so that interleaved components cover every line. */
            const size_t ahead = (size_t)next + ROWS_AHEAD + (size_t)c * LANES / DIMS;
            PREFETCH_FOR_READING(input->first[c] + ahead * input->stride[c]);
        }
        const Shapes shapes = is_whole ? read_rows(input, next, 1) : read_row(input, next);
        const Uints shift = group_shifts(tags, next + lane_numbers(), is_whole ? ALL_LANES : 1);
        const Uints found = cell_keys(plan, shapes, next, shift);
        if (is_whole)
            store_uints(keys + next, found);
        else
            keys[next] = LANE(found, 0);
        next += is_whole ? LANES : 1;
    }
    for (uint32_t row = rows.begin; row < rows.end; row++) part_counts[keys[row] >> parts.shift]++;
}

#endif
