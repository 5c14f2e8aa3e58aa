/* Checks neighbour lists by the pairs that they hold. */
#ifndef NEARPAIRS_LIST_CHECKSUM_H
#define NEARPAIRS_LIST_CHECKSUM_H

#include "failure.h"

#include <nearpairs.h>

/* The checksum of the result's pairs, from its `rows` lists. Mirrored lists hold each pair both
 * ways round. Fails with STATUS_DIFFERENT if they do not, or if their length is wrong. */
bool lists_checksum(const npr_result *result, uint64_t rows, bool are_mirrored, uint64_t *checksum,
                    failure *why);

#endif
