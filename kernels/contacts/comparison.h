/* A frame's comparison with the one before it takes five steps: open, trace, match, count and list.
 * Each is a launch, in which every group takes one share of the entities or the pairs.
 *
 * In:  this frame's pairs and ids, and the previous frame's ledger.
 * Out: each pair's previous slot, the two lists of contacts, and this frame's ledger. */
#ifndef NPR_COMPARISON_H
#define NPR_COMPARISON_H

#include "../sinks/sink.h"
#include "pair_cache.h"

typedef struct {
    PairCache now, then;
    GLOBAL Counters *counters;
} Comparison;

/* The first step records the count of pairs for the others. A frame that is not whole has none. */
FUNCTION Comparison comparison_of(GLOBAL uint32_t *now, const CacheLayout *now_layout,
                                  GLOBAL uint32_t *then, const CacheLayout *then_layout,
                                  GLOBAL Counters *counters, bool is_first_step)
{
    uint32_t count =
        is_first_step ? complete_pairs(counters) : ((GLOBAL CacheHead *)now)->pair_count;
    uint32_t former_count = then ? ((GLOBAL CacheHead *)then)->pair_count : 0;
    return (Comparison){cache_at(now, now_layout, count), cache_at(then, then_layout, former_count),
                        counters};
}

#endif
