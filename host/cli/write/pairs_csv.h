/* Pairs as CSV: i,j, then frame,frame_label if the input has frames, then id_i and id_j where their
 * files have ids, and then the event, the shift and the distance where they are asked for. */
#ifndef NEARPAIRS_PAIRS_CSV_H
#define NEARPAIRS_PAIRS_CSV_H

#include "input.h"
#include "output.h"

bool pairs_csv_header(output *file, const input_frame *first, const options *chosen, failure *why);

/* `previous_slots` is NULL without events. */
bool pairs_csv_rows(output *file, const input_frame *item, const npr_chunk *chunk,
                    const uint32_t *previous_slots, failure *why);

/* An entity with an id may have changed rows or left, so its i or j is empty, as are the
 * shift and the distance. */
bool pairs_csv_ended(output *file, const input_frame *item, const options *chosen,
                     const npr_result *result, failure *why);

#endif
