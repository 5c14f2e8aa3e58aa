/* Exclusion keys in the sorted order of two indexes. With these, a CPU checks a vector of hits at
 * once, which costs a fraction of looking up each hit by its rows. */
#ifndef NPR_SORTED_KEYS_H
#define NPR_SORTED_KEYS_H

#include "../sinks/accept.h"
#include "index_view.h"

#ifdef GPU_PROFILE
#define SORTS_KEYS 0
#else
#define SORTS_KEYS 1
#endif

/* For each side, an array of each of its keys. A side that has fewer repeats its last. */
typedef struct {
    GLOBAL const uint32_t *own[MAX_EXCLUSIONS];
    GLOBAL const uint32_t *others[MAX_EXCLUSIONS];
    uint32_t count; /* To compare on each side: 2 or 3, or zero for none. */
} SortedKeys;

FUNCTION GLOBAL const uint32_t *key_array(IndexView index, uint32_t k)
{
    return sorted_keys(index.exclusions, index.sorted.column) +
           min_uint(k, index.exclusions.count - 1) * index.sorted.column;
}

/* If both indexes have keys in their order, the traversal is to check those, and the filter no
 * longer checks any by row. */
FUNCTION SortedKeys take_over_keys(Filter *filter, IndexView own, IndexView other)
{
    SortedKeys keys = {{0}, {0}, 0};
    if (!SORTS_KEYS || !own.sorts_exclusions || !other.sorts_exclusions) return keys;
    filter->own_exclusions = no_exclusions();
    for (uint32_t k = 0; k < MAX_EXCLUSIONS; k++) {
        keys.own[k] = key_array(own, k);
        keys.others[k] = key_array(other, k);
    }
    keys.count = max_uint(max_uint(own.exclusions.count, other.exclusions.count), 2);
    return keys;
}

/* Those of `lanes`, in the vector at `position`, that share no key with the entity at `owner`.
 * `count` is that of the keys, as a constant. Comparisons that give masks would be slower than
 * finding the least difference. */
FUNCTION Mask unexcluded(const SortedKeys *keys, uint32_t count, uint32_t owner, uint32_t position,
                         Mask lanes)
{
    if (keys->own[0][owner] == NO_KEY) return lanes;
    Uints least = splat_uint(0);
    UNROLLED for (uint32_t k = 0; k < MAX_EXCLUSIONS * MAX_EXCLUSIONS; k++)
    {
        const uint32_t a = k / MAX_EXCLUSIONS;
        const uint32_t b = k % MAX_EXCLUSIONS;
        if (a >= count || b >= count) continue;
        const Uints difference = load_uints(keys->others[b] + position) ^ keys->own[a][owner];
        least = k ? lesser_uint(difference, least) : difference;
    }
    return lanes & at_most_uint(splat_uint(1), least);
}

#endif
