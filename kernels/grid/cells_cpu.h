/* Cell starts of one part, by counting its keys.
 *
 * Out: cell_starts[key + 1] is where the cell begins. The gather advances it to where the cell
 *      ends, which is where the next one begins. */
#ifndef NPR_CELLS_CPU_H
#define NPR_CELLS_CPU_H

#include "partition_cpu.h"

FUNCTION void count_cells(Part part, GLOBAL const Record *records, GLOBAL uint32_t *cell_starts)
{
    GLOBAL uint32_t *cells = cell_starts + 1;
    if (part.keys.begin == 0) cell_starts[0] = 0;
    for (uint32_t key = part.keys.begin; key < part.keys.end; key++) cells[key] = 0;
    for (uint32_t k = part.positions.begin; k < part.positions.end; k++) cells[records[k].key]++;

    uint32_t position = part.positions.begin;
    for (uint32_t key = part.keys.begin; key < part.keys.end; key++) {
        uint32_t count = cells[key];
        cells[key] = position;
        position += count;
    }
}

#endif
