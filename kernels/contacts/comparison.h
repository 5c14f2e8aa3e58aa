/* Contact events, from a pair cache. Comparing a frame with the one before takes five launches, in
 * each of which every group takes one share of the entities or the pairs: see contact_kernels.cl.
 *
 * In:  this frame's pairs and ids, and the previous frame's pair cache.
 * Out: each pair's previous slot, the contacts that began and ended, and this frame's pair
 *      cache. */
#ifndef NPR_COMPARISON_H
#define NPR_COMPARISON_H

#include "../sinks/sink.h"
#include "pair_cache.h"

typedef struct {
    PairCache now, then;
    GLOBAL Counters *counters;
} Comparison;

/* The first step records the count of pairs for the others. A frame that failed has none. */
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
