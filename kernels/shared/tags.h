/* What an entity has besides its shape: a tag, which filters its pairs, and an id. A set keeps both
 * by row, or has a NULL pointer for either. */
#ifndef NPR_TAGS_H
#define NPR_TAGS_H

#include "shapes.h"

FUNCTION uint32_t label_of(const Input *labels, size_t row, int label, uint32_t otherwise)
{
    GLOBAL const char *first = labels->first[label];
    return first ? *(GLOBAL const uint32_t *)(first + row * labels->stride[label]) : otherwise;
}

FUNCTION void copy_labels(const Input *labels, size_t row, GLOBAL Tag *tags, GLOBAL uint64_t *ids)
{
    if (tags) {
        tags[row] = (Tag){label_of(labels, row, LABEL_CATEGORY, UINT32_MAX),
                          label_of(labels, row, LABEL_MASK, UINT32_MAX),
                          label_of(labels, row, LABEL_GROUP, 0)};
    }
    if (ids) {
        ids[row] = label_of(labels, row, LABEL_ID_LOW, 0) |
                   (uint64_t)label_of(labels, row, LABEL_ID_HIGH, 0) << 32;
    }
}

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
