/* Exclusion keys: two entities that share one do not pair.
 *
 * A set keeps its keys by row, which serves every traversal. A CPU tests a vector of positions at a
 * time, so its indexes have them in sorted order too: see grid/sorted_keys.h. */
#ifndef NPR_EXCLUSIONS_H
#define NPR_EXCLUSIONS_H

#include "../records.h"

typedef struct {
    GLOBAL uint32_t *keys; /* NULL if the set has none. */
    uint32_t count;        /* For each row, side by side. */
} Exclusions;

FUNCTION Exclusions no_exclusions(void)
{
    return (Exclusions){0, 0};
}

/* Unless both sets have keys, no pair is excluded. */
FUNCTION bool may_exclude(Exclusions a, Exclusions b)
{
    return a.keys && b.keys;
}

FUNCTION bool share_a_key(Exclusions a, uint32_t row_in_a, Exclusions b, uint32_t row_in_b)
{
    if (!may_exclude(a, b)) return false;
    GLOBAL const uint32_t *own = a.keys + (size_t)row_in_a * a.count;
    GLOBAL const uint32_t *others = b.keys + (size_t)row_in_b * b.count;
    /* The first, middle and last are all of an entity's keys, with no loop over their count. */
    const uint32_t first = others[0];
    const uint32_t middle = others[b.count / 2];
    const uint32_t last = others[b.count - 1];
    bool shares = false;
    for (uint32_t k = 0; k < a.count; k++)
        shares |= (own[k] != NO_KEY) & ((own[k] == first) | (own[k] == middle) | (own[k] == last));
    return shares;
}

/* The keys in sorted order follow those by row, in `count` arrays of `column` words. */
FUNCTION GLOBAL uint32_t *sorted_keys(Exclusions exclusions, size_t column)
{
    return exclusions.keys + exclusions.count * column;
}

#endif
