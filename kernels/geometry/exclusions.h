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

/* It holds one key at a time, and 32-bit indexes, since its registers are taken from a GPU's
 * traversals even where there are no keys. */
FUNCTION bool share_a_key(Exclusions a, uint32_t row_in_a, Exclusions b, uint32_t row_in_b)
{
    if (!may_exclude(a, b)) return false;
    NOT_UNROLLED for (uint32_t m = row_in_b * b.count; m < (row_in_b + 1) * b.count; m++)
    {
        const uint32_t key = b.keys[m];
        if (key == NO_KEY) continue;
        NOT_UNROLLED for (uint32_t k = 0; k < a.count; k++)
        {
            if (key == a.keys[row_in_a * a.count + k]) return true;
        }
    }
    return false;
}

/* The keys in sorted order follow those by row, in `count` arrays of `column` words. */
FUNCTION GLOBAL uint32_t *sorted_keys(Exclusions exclusions, size_t column)
{
    return exclusions.keys + exclusions.count * column;
}

#endif
