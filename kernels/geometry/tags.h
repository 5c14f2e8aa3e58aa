/* What an entity has besides its shape: a tag, which filters its pairs, and an id. A set keeps both
 * by row, or has a NULL pointer for either. */
#ifndef NPR_TAGS_H
#define NPR_TAGS_H

#include "exclusions.h"
#include "shapes.h"

FUNCTION Tag tag_of(GLOBAL const Tag *tags, uint32_t row)
{
    Tag tag = {UINT32_MAX, UINT32_MAX, 0};
    if (tags) tag = tags[row];
    return tag;
}

FUNCTION bool tags_agree(Tag a, Tag b)
{
    return (a.group == b.group) & ((a.category & b.mask) != 0) & ((b.category & a.mask) != 0);
}

/* Each group's keys are shifted by an amount of its own, so that worlds at the same coordinates
 * fall in different cells. Lanes outside `mask` may hold any row. */
FUNCTION Uints group_shifts(GLOBAL const Tag *tags, Uints rows, Mask mask)
{
    Uints shifts = splat_uint(0);
    if (!tags) return shifts;
    for (int k = 0; k < LANES; k++) {
        if (mask >> k & 1) LANE(shifts, k) = scramble(tags[LANE(rows, k)].group);
    }
    return shifts;
}

#endif
