/* From hits to pairs: which hits count, and where they go.
 *
 * Within a level, a hit belongs to the entity that comes first in sorted order, so each entity only
 * tests later positions. A partial pass gives it to the lower row, so that only the rows asked for
 * have to search; they then test every position, and meet each other from both sides. */
#ifndef NPR_EMIT_H
#define NPR_EMIT_H

#include "records.h"

typedef struct {
    GLOBAL uint32_t *pairs; /* i, j, i, j, ... */
    GLOBAL Tally *tally;
    Pass pass;
} Output;

/* Whether a partial pass wants the hit that `own` made on `other`. Both are rows. */
FUNCTION bool accept_hit(Pass pass, uint32_t own, uint32_t other, bool same_level)
{
    uint32_t lower = min_uint(own, other);
    return lower >= pass.first_row && lower < pass.end_row && (!same_level || own < other);
}

/* The first of `count` slots for pairs; those at or past the capacity must not be written. The
 * cursor is pulled back to the capacity, so it cannot wrap. */
FUNCTION uint32_t reserve_pairs(Output output, uint32_t count)
{
    uint32_t slot = shared_add(&output.tally->cursor, count);
    if (slot >= output.pass.capacity) shared_min(&output.tally->cursor, output.pass.capacity);
    return min_uint(slot, output.pass.capacity);
}

FUNCTION void add_wide(GLOBAL WideCount *total, uint64_t count)
{
    uint32_t low = (uint32_t)count;
    uint32_t before = shared_add(&total->low, low);
    uint32_t high = (uint32_t)(count >> 32) + (before + low < before);
    if (high) shared_add(&total->high, high);
}

#endif
