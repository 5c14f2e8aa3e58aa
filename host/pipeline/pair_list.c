#include "pair_list.h"

#include "base/numbers.h"
#include "runtime/memory.h"
#include "storage.h"

uint64_t npr_most_known_pairs(const Engine *engine, uint64_t rows)
{
    enum { PAIRS_EACH = 32, FEW = 1 << 16, MOST = 1 << 28, PLENTY_OF_BYTES = 256 };
    return smaller(smaller(PAIRS_EACH * rows + FEW, MOST),
                   npr_memory_left(engine, (Bytes){{0}}, 0) / PLENTY_OF_BYTES);
}

npr_status npr_reserve_pairs(Engine *engine, PairList *list, uint64_t count)
{
    if (list->buffer.host && count * sizeof(Pair) <= list->buffer.bytes) return NPR_OK;
    return npr_buffer_grow(engine, &list->buffer, with_headroom(count) * sizeof(Pair),
                           "kept pairs");
}

void npr_release_pairs(Engine *engine, PairList *list)
{
    npr_buffer_release(engine, &list->buffer);
    list->count = 0;
}

Pair *npr_copy_pairs(Pair *to, PairSpan from)
{
    if (!from.count) return to;
    memcpy(to, from.pairs, from.count * sizeof *to);
    return to + from.count;
}

/* Merges the sorted runs from[begin, middle) and from[middle, end), with no branch on their order.
 */
static void merge_runs(const Pair *from, size_t begin, size_t middle, size_t end, Pair *to)
{
    size_t a = begin;
    size_t b = middle;
    to += begin;
    while (a < middle && b < end) {
        const size_t takes_b = pair_key(from[b]) < pair_key(from[a]);
        *to++ = from[a + ((b - a) & (0 - takes_b))];
        a += 1 - takes_b;
        b += takes_b;
    }
    while (a < middle) *to++ = from[a++];
    while (b < end) *to++ = from[b++];
}

/* A merge sort, since most lists here are too short to repay the counters of a radix sort. */
npr_status npr_sort_pairs(Engine *engine, PairList *list, PairList *spare)
{
    const size_t count = list->count;
    TRY(npr_reserve_pairs(engine, spare, count));
    Pair *from = pairs_in(list);
    Pair *to = pairs_in(spare);
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t begin = 0; begin < count; begin += 2 * run) {
            merge_runs(from, begin, (size_t)smaller(begin + run, count),
                       (size_t)smaller(begin + 2 * run, count), to);
        }
        Pair *merged = to;
        to = from;
        from = merged;
    }
    if (from != pairs_in(list)) npr_copy_pairs(pairs_in(list), (PairSpan){from, list->count});
    return NPR_OK;
}

uint32_t npr_rank_of_pair(PairSpan sorted, Pair pair)
{
    uint32_t rank = 0;
    for (uint32_t left = sorted.count; left; left /= 2)
        rank += pair_key(sorted.pairs[rank + left / 2]) < pair_key(pair) ? left - left / 2 : 0;
    return rank;
}

npr_status npr_subtract_pairs(Engine *engine, PairSpan a, PairSpan b, PairList *difference)
{
    TRY(npr_reserve_pairs(engine, difference, a.count));
    difference->count = 0;
    for (uint32_t k = 0, next = 0; k < a.count; k++) {
        const uint64_t key = pair_key(a.pairs[k]);
        while (next < b.count && pair_key(b.pairs[next]) < key) next++;
        if (next == b.count || pair_key(b.pairs[next]) != key)
            pairs_in(difference)[difference->count++] = a.pairs[k];
    }
    return NPR_OK;
}

uint32_t npr_toggle_pairs(PairSpan sorted, PairSpan toggles, Pair *to)
{
    Pair *next = to;
    for (uint32_t k = 0; k < toggles.count; k++) {
        const Pair pair = toggles.pairs[k];
        if (k + 1 < toggles.count && pair_key(toggles.pairs[k + 1]) == pair_key(pair)) {
            k++; /* The two cancel. */
            continue;
        }
        const uint32_t before = npr_rank_of_pair(sorted, pair);
        const bool is_there =
            before < sorted.count && pair_key(sorted.pairs[before]) == pair_key(pair);
        next = npr_copy_pairs(next, (PairSpan){sorted.pairs, before});
        if (!is_there) *next++ = pair;
        sorted = (PairSpan){sorted.pairs + before + is_there, sorted.count - before - is_there};
    }
    return (uint32_t)(npr_copy_pairs(next, sorted) - to);
}
