/* Sort: a radix sort in two digits, the most significant first. This pass moves whole records into
 * their parts; cells_cpu.h and gather_cpu.h finish each part while it is in cache.
 *
 * In:  the caller's shapes, their keys, and the slot at which the chunk begins in each part.
 * Out: records grouped by part, in row order. Each slot is left where the chunk ends. */
#ifndef NPR_PARTITION_CPU_H
#define NPR_PARTITION_CPU_H

#include "stencil.h"

typedef struct {
    uint32_t key;
    uint32_t row;
    Real at[COMPONENTS];
} Record;

OUTLINED void partition_records(const Input *restrict input, Range rows, Parts parts,
                                GLOBAL const uint32_t *keys, GLOBAL uint32_t *part_slots,
                                GLOBAL Record *records)
{
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        uint32_t key = keys[row];
        GLOBAL Record *record = &records[part_slots[key >> parts.shift]++];
        PREFETCH_FOR_WRITING(record + 4);
        PREFETCH_IF_ALONE(input->first[0], (row + 256) * input->stride[0]);
        record->key = key;
        record->row = row;
        FOR_COMPONENTS (c) record->at[c] = canonical(input_value(input, row, c), c);
    }
}

typedef struct {
    Range keys;
    Range positions;
} Part;

/* `part_ends` is the last chunk's slots. Parts past the last key in use have no keys. */
FUNCTION Part part_at(GLOBAL const Plan *plan, Parts parts, GLOBAL const uint32_t *part_ends,
                      uint32_t part)
{
    Range keys = {part << parts.shift, min_uint((part + 1) << parts.shift, plan->key_count + 1)};
    return (Part){keys, {part ? part_ends[part - 1] : 0, part_ends[part]}};
}

#endif
