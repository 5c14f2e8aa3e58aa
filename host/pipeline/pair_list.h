/* Growing lists of pairs in host memory, and the operations of sets on sorted ones. */
#ifndef NPR_PAIR_LIST_H
#define NPR_PAIR_LIST_H

#include "runtime/runtime.h"

/* A zeroed list is empty. */
typedef struct {
    Buffer buffer;
    uint32_t count;
} PairList;

/* Pairs that belong to someone else. */
typedef struct {
    const Pair *pairs;
    uint32_t count;
} PairSpan;

static inline Pair *pairs_in(const PairList *list)
{
    return list->buffer.host;
}

static inline PairSpan span_of(const PairList *list)
{
    return (PairSpan){pairs_in(list), list->count};
}

/* Pairs are sorted by this. */
static inline uint64_t pair_key(Pair pair)
{
    return (uint64_t)pair.i << 32 | pair.j;
}

/* The most pairs that are worked out ahead of a search of this many rows. More are left to the
 * search itself, which may have no need to store them. */
uint64_t npr_most_known_pairs(const Engine *engine, uint64_t rows);

/* Makes room for `count` pairs in all, and keeps those that are there. */
npr_status npr_reserve_pairs(Engine *engine, PairList *list, uint64_t count);

void npr_release_pairs(Engine *engine, PairList *list);

/* Returns the end of the copy. */
Pair *npr_copy_pairs(Pair *to, PairSpan from);

/* The contents of `spare` are lost. */
npr_status npr_sort_pairs(Engine *engine, PairList *list, PairList *spare);

/* In the rest, all pairs are sorted. */

/* How many of the pairs come before this one. */
uint32_t npr_rank_of_pair(PairSpan sorted, Pair pair);

/* Sets `difference` to the pairs of `a` that `b` lacks. */
npr_status npr_subtract_pairs(Engine *engine, PairSpan a, PairSpan b, PairList *difference);

/* Copies `sorted`, where each toggle adds its pair if that is missing and otherwise removes it.
 * Returns the new count. */
uint32_t npr_toggle_pairs(PairSpan sorted, PairSpan toggles, Pair *to);

/* True once the toggles that wait for a sorted list are enough to repay a pass over it. */
static inline bool toggles_are_due(const PairList *toggles, uint32_t sorted_count)
{
    return toggles->count > sorted_count / 16 + 1024;
}

#endif
