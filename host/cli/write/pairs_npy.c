#include "pairs_npy.h"

enum { BLOCK_ROWS = 4096, MOST_COLUMNS = 5 };

bool pairs_npy_header(output *file, uint64_t count, uint32_t shift_columns, failure *why)
{
    return output_npy_header(file, shift_columns ? "i4" : "u4", count, 2 + shift_columns, why);
}

bool pairs_npy_rows(output *file, const npr_chunk *chunk, uint32_t dims, failure *why)
{
    if (!chunk->shifts)
        return output_write(file, chunk->pairs, chunk->count * sizeof *chunk->pairs, why);
    int32_t block[BLOCK_ROWS * MOST_COLUMNS];
    for (uint64_t k = 0; k < chunk->count;) {
        size_t used = 0;
        for (int row = 0; row < BLOCK_ROWS && k < chunk->count; row++, k++) {
            block[used++] = (int32_t)chunk->pairs[k].i;
            block[used++] = (int32_t)chunk->pairs[k].j;
            for (uint32_t axis = 0; axis < dims; axis++)
                block[used++] = chunk->shifts[k].periods[axis];
        }
        if (!output_write(file, block, used * sizeof *block, why)) return false;
    }
    return true;
}
