/* Pairs as .npy: i and j as uint32 or, with shifts, as int32 and followed by one for each axis. */
#ifndef NEARPAIRS_PAIRS_NPY_H
#define NEARPAIRS_PAIRS_NPY_H

#include "output.h"

#include <nearpairs.h>

bool pairs_npy_header(output *file, uint64_t count, uint32_t shift_columns, failure *why);

bool pairs_npy_rows(output *file, const npr_chunk *chunk, uint32_t dims, failure *why);

#endif
