/* Gather of one part.
 *
 * In:  its records, and its cells as cells_cpu.h leaves them.
 * Out: its shapes and rows in key order, its final cell starts, and wider bounds for its levels. */
#ifndef NPR_GATHER_CPU_H
#define NPR_GATHER_CPU_H

#include "partition_cpu.h"

/* `rows` first says which record belongs at each position. Reading records out of order is several
 * times faster than writing every column out of order. */
OUTLINED void gather_part(Part part, GLOBAL const Record *records, GLOBAL uint32_t *cell_starts,
                          Sorted sorted, GLOBAL uint32_t *rows)
{
    const Range positions = part.positions;
    for (uint32_t k = positions.begin; k < positions.end; k++) {
        /* Prefetches the columns by rotation, so that all are in cache for the next loop. */
        PREFETCH_FOR_WRITING(sorted.values + min_uint(k % 8, COMPONENTS - 1) * sorted.column + k);
        rows[cell_starts[records[k].key + 1]++] = k;
    }
    for (size_t position = positions.begin; position < positions.end; position++) {
        GLOBAL const Record *record = &records[rows[position]];
        PREFETCH_IF_ALONE(records + positions.end, sizeof(Record) * (position - positions.begin));
        rows[position] = record->row;
        FOR_COMPONENTS (c) sorted.values[(size_t)c * sorted.column + position] = record->at[c];
    }
}

/* Reads no cell start or shape of another part, which another worker may be writing. */
FUNCTION void measure_part(Part part, GLOBAL Plan *plan, GLOBAL const uint32_t *cell_starts,
                           Sorted sorted)
{
    for (uint32_t k = 0; k < plan->level_count; k++) {
        GLOBAL Level *level = &plan->levels[k];
        uint32_t first = max_uint(level->first_key, part.keys.begin);
        uint32_t end = min_uint(level->first_key + level->key_mask + 1, part.keys.end);
        if (first >= end) continue;
        uint32_t begin = first == part.keys.begin ? part.positions.begin : cell_starts[first];
        Measure measure = empty_measure();
        for (uint32_t position = begin; position < cell_starts[end];) {
            const bool is_whole = position + LANES <= cell_starts[end];
            const Shapes shapes =
                proxies_of(space_of(plan), is_whole ? read_sorted(sorted, position)
                                                    : splat_sorted(sorted, position));
            measure_shapes(&measure, &shapes, ALL_LANES);
            position += is_whole ? LANES : 1;
        }
        if (begin < cell_starts[end]) widen_bounds(0, level, &measure);
    }
}

#endif
