/* Matching each pair with its slot in the previous frame. Both frames' pairs are sorted, so while
 * rows keep their ids, this is a merge of the two. */
#ifndef NPR_MATCHING_H
#define NPR_MATCHING_H

#include "comparison.h"

/* Pairs are sorted by this. */
FUNCTION uint64_t key_of_pair(Pair pair)
{
    return (uint64_t)pair.i << 32 | pair.j;
}

/* The pair of the same two entities, as the previous frame would have had it. */
FUNCTION Pair former_pair(const PairCache *now, const PairCache *then, Pair pair)
{
    const uint32_t i = now->first.former_rows[pair.i];
    const uint32_t j = now->second.former_rows[pair.j];
    const bool swaps =
        then->is_by_id ? id_of_row(now->first, pair.j) < id_of_row(now->first, pair.i) : j < i;
    return swaps && !now->has_two_sets ? (Pair){j, i} : (Pair){i, j};
}

/* The first slot from `first` on whose key is no less, in time that follows its distance. */
FUNCTION uint32_t seek_key(const PairCache *cache, uint32_t first, uint64_t key)
{
    uint32_t length = 1;
    while (first + length <= cache->pair_count &&
           key_of_pair(cache->pairs[first + length - 1]) < key) {
        first += length;
        length *= 2;
    }
    for (uint32_t left = min_uint(length - 1, cache->pair_count - first); left; left /= 2)
        first += key_of_pair(cache->pairs[first + left / 2]) < key ? left - left / 2 : 0;
    return first;
}

/* The pair's slot, or NO_SLOT. The search starts at `next` if that is a little before it, and
 * otherwise at its row's list. `next` gets the slot after it. */
OUTLINED uint32_t find_pair(const PairCache *cache, Pair pair, uint32_t *next)
{
    if (pair.i == NO_ROW || pair.j == NO_ROW) return NO_SLOT;
    const uint64_t key = key_of_pair(pair);
    const bool follows =
        *next > 0 && cache->pairs[*next - 1].i == pair.i && cache->pairs[*next - 1].j < pair.j;
    const uint32_t first = follows ? *next : cache->first_slots[pair.i];
    if (first == NO_SLOT) return NO_SLOT;
    const uint32_t slot = seek_key(cache, first, key);
    const bool is_found = slot < cache->pair_count && key_of_pair(cache->pairs[slot]) == key;
    *next = slot + is_found;
    return is_found ? slot : NO_SLOT;
}

/* Keeps a share of the pairs for the next frame. */
FUNCTION void keep_pairs(const PairCache *now, GLOBAL const Pair *pairs, Range share)
{
    GLOBAL Pair *kept = now->pairs;
    GLOBAL uint32_t *first_slots = now->first_slots;
    FOR_BATCHES (first, share) {
        const uint32_t length = batch_length(first, share);
        uint32_t beginning[BATCH];
        uint32_t count = 0;
        uint32_t row = first ? pairs[first - 1].i : NO_ROW;
        for (uint32_t k = first; k < first + length; k++) {
            const Pair pair = pairs[k];
            kept[k] = pair;
            beginning[count] = k;
            count += pair.i != row;
            row = pair.i;
        }
        for (uint32_t k = 0; k < count; k++) first_slots[pairs[beginning[k]].i] = beginning[k];
    }
}

/* Returns how many of the share's pairs begin. With `keeps_rows`, each is its own former pair,
 * unless a row is new. */
FUNCTION uint32_t match_share(const PairCache *now, const PairCache *then, GLOBAL const Pair *pairs,
                              Range share, bool keeps_rows, uint32_t *next_slot,
                              GLOBAL uint32_t *previous_slots)
{
    GLOBAL const Pair *former_pairs = then->pairs;
    GLOBAL uint8_t *survivors = then->survivors;
    const uint32_t former_count = then->pair_count;
    uint32_t began = 0;
    uint32_t next = *next_slot;
    FOR_MEMBERS (k, share) {
        const Pair pair = keeps_rows || !former_count ? pairs[k] : former_pair(now, then, pairs[k]);
        uint32_t slot = next;
        if (next < former_count &&
            !((former_pairs[next].i ^ pair.i) | (former_pairs[next].j ^ pair.j))) {
            next++;
        } else {
            *next_slot = next;
            slot = former_count && pair.i < then->first.count ? find_pair(then, pair, next_slot)
                                                              : NO_SLOT;
            next = *next_slot;
        }
        previous_slots[k] = slot;
        if (slot == NO_SLOT)
            began++;
        else
            survivors[slot] = 1;
    }
    *next_slot = next;
    return began;
}

#define BLOCK_OF_PAIRS                                                                             \
    (GROUP_SIZE > 1 ? UINT32_MAX / 2 : 4096U) /* A CPU's stays in cache for both steps. */

/* Also marks the survivors, and counts the pairs that begin. */
FUNCTION void match_pairs(LOCAL uint32_t *scratch, const Comparison *c, GLOBAL const Pair *pairs,
                          GLOBAL uint32_t *previous_slots)
{
    const PairCache now = c->now;
    const PairCache then = c->then;
    const Range share = own_share(now.pair_count);
    const bool keeps_rows = now.is_by_id == then.is_by_id && !c->counters->ids_changed[0] &&
                            !c->counters->ids_changed[1];
    uint32_t began = 0;
    uint32_t next = 0;
    for (uint32_t first = share.begin; first < share.end; first += BLOCK_OF_PAIRS) {
        const Range block = {first, min_uint(first + BLOCK_OF_PAIRS, share.end)};
        keep_pairs(&now, pairs, block);
        began += keeps_rows ? match_share(&now, &then, pairs, block, true, &next, previous_slots)
                            : match_share(&now, &then, pairs, block, false, &next, previous_slots);
    }
    began = group_sum(scratch, began);
    if (member() == 0) now.head->began[group_number()] = began;
}

#endif
