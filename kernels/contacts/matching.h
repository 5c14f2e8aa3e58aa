/* Looking up each pair's slot in the previous frame's pair cache. */
#ifndef NPR_MATCHING_H
#define NPR_MATCHING_H

#include "comparison.h"

/* Prefetches what a later batch would otherwise wait for. */
FUNCTION void prefetch_pair(const PairCache *now, GLOBAL const Pair *pairs, uint32_t slot)
{
    PREFETCH_FOR_WRITING(now->pairs + slot);
    PREFETCH_FOR_WRITING(pairs + min_uint(slot + BATCH, now->pair_count));
    PREFETCH_FOR_WRITING(now->first.positions + pairs[slot].i);
    PREFETCH_FOR_WRITING(now->second.positions + pairs[slot].j);
}

/* Records a batch of pairs, and writes each one's previous slot. */
FUNCTION void match_batch(const PairCache *now, const PairCache *then, GLOBAL const Pair *pairs,
                          uint32_t first, uint32_t length, uint32_t *slots)
{
    Positions i[BATCH];
    Positions j[BATCH];
    for (uint32_t k = 0; k < length; k++) {
        i[k] = now->first.positions[pairs[first + k].i];
        j[k] = now->second.positions[pairs[first + k].j];
    }
    Probe probes[BATCH];
    for (uint32_t k = 0; k < length; k++) {
        const Pair pair = in_order(now, i[k].now, j[k].now);
        now->pairs[first + k] = pair;
        probes[k] = probe_for_pair(now, pair, first + k);
    }
    PROBE_UNTIL(now->table, probes, length, try_to_insert(now->table, probe) == EMPTY)

    for (uint32_t k = 0; k < length; k++) slots[k] = NO_SLOT;
    if (!then->pair_count) return;
    Pair former[BATCH];
    uint32_t known = 0;
    for (uint32_t k = 0; k < length; k++) {
        prefetch_pair(now, pairs, min_uint(first + k + BATCH, now->pair_count - 1));
        former[k] = in_order(now, i[k].then, j[k].then);
        probes[known] = probe_for_pair(then, former[k], k);
        known += max_uint(i[k].then, j[k].then) != NO_ROW;
    }
    PROBE_UNTIL(then->table, probes, known,
                find_pair(then, probe, former[probe.item], &slots[probe.item]))
}

/* Also marks the survivors, and counts the pairs that begin. */
FUNCTION void match_pairs(LOCAL uint32_t *scratch, const Comparison *c, GLOBAL const Pair *pairs,
                          GLOBAL uint32_t *previous_slots)
{
    const PairCache now = c->now;
    const PairCache then = c->then;
    const Range share = own_share(now.pair_count);
    uint32_t began = 0;
    FOR_BATCHES (first, share) {
        const uint32_t length = batch_length(first, share);
        uint32_t slots[BATCH];
        match_batch(&now, &then, pairs, first, length, slots);
        for (uint32_t k = 0; k < length; k++) {
            previous_slots[first + k] = slots[k];
            began += slots[k] == NO_SLOT;
            if (slots[k] != NO_SLOT) then.survivors[slots[k]] = 1;
        }
    }
    began = group_sum(scratch, began);
    if (member() == 0) now.head->began[group_number()] = began;
}

#endif
