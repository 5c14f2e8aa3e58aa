/* Pairs as CSV: i,j, then frame,frame_label if the input has frames, then id_i,id_j if it has
 * ids. */
#ifndef NEARPAIRS_PAIRS_CSV_H
#define NEARPAIRS_PAIRS_CSV_H

#include "output.h"
#include "read/source.h"

bool pairs_csv_header(output *file, const frame *first, failure *why);

bool pairs_csv_rows(output *file, const frame *data, const npr_pair *pairs, uint64_t count,
                    failure *why);

#endif
