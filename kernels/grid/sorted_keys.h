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

typedef struct {
    GLOBAL const uint32_t *own;
    GLOBAL const uint32_t *others;
    size_t own_column, other_column;
    uint32_t count; /* To compare on each side: 2 or 3, or zero for none. */
} SortedKeys;

/* If both indexes have keys in their order, the traversal is to check those, and the filter no
 * longer checks any by row. */
FUNCTION SortedKeys take_over_keys(Filter *filter, IndexView own, IndexView other)
{
    if (!SORTS_KEYS || !own.sorts_exclusions || !other.sorts_exclusions)
        return (SortedKeys){0, 0, 0, 0, 0};
    filter->own_exclusions = no_exclusions();
    return (SortedKeys){sorted_keys(own.exclusions, own.sorted.column),
                        sorted_keys(other.exclusions, other.sorted.column), own.sorted.column,
                        other.sorted.column,
                        max_uint(max_uint(own.exclusions.count, other.exclusions.count), 2)};
}

/* Those of `lanes`, in the vector at `position`, that share no key with the entity at `owner`.
 * `count` is that of the keys, as a constant. */
FUNCTION Mask unexcluded(const SortedKeys *keys, uint32_t count, uint32_t owner, uint32_t position,
                         Mask lanes)
{
    if (count == 0) return lanes;
    GLOBAL const uint32_t *own = keys->own + owner;
    GLOBAL const uint32_t *others = keys->others + position;
    Mask kept = lanes;
    UNROLLED for (size_t k = 0; k < (size_t)MAX_EXCLUSIONS * MAX_EXCLUSIONS; k++)
    {
        const size_t a = k / MAX_EXCLUSIONS;
        const size_t b = k % MAX_EXCLUSIONS;
        if (a < count && b < count)
            kept = differing(kept, load_uints(others + b * keys->other_column),
                             splat_uint(own[a * keys->own_column]));
    }
    return kept | (lanes & (0U - (own[0] == NO_KEY)));
}

#endif
