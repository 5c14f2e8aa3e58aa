/* A sink takes the hits of a traversal, whatever the index. This is what all kinds share: the room
 * in the output, and the counters. */
#ifndef NPR_SINK_H
#define NPR_SINK_H

#include "../records.h"

typedef struct {
    uint32_t kind;
    uint32_t capacity;            /* Hits beyond this many are only counted. At most 2^31. */
    uint64_t max_pairs;           /* Unless zero, the traversal may stop once it has found more. */
    uint64_t max_tests;           /* Unless zero, it stops once it has made more: see stop.h. */
    GLOBAL uint32_t *pairs;       /* i, j, i, j, ..., or the candidates, or the entries of lists. */
    GLOBAL uint32_t *list_totals; /* The cursors of lists follow MAX_SHARES of these. */
    GLOBAL Counters *counters;
    GLOBAL const Cancels *cancels; /* NULL if the work cannot be cancelled. */
    Pass pass;
} Sink;

#define SINK_FROM_PARAMETERS                                                                       \
    ((Sink){sink_kind, capacity, max_pairs, max_tests, pairs, list_totals, counters, cancels, pass})

/* The first of `count` slots for pairs; those at or past the capacity must not be written. The
 * cursor is pulled back to the capacity, so it cannot wrap. */
FUNCTION uint32_t reserve_pairs(Sink sink, uint32_t count)
{
    uint32_t slot = fetch_add(&sink.counters->written, count);
    if (slot + count > sink.capacity) {
        fetch_min(&sink.counters->written, sink.capacity);
        compare_and_swap(&sink.counters->status, STATUS_OK, STATUS_CAPACITY);
    }
    return min_uint(slot, sink.capacity);
}

/* The pairs for later stages to work on: none, unless all are there. */
FUNCTION uint32_t complete_pairs(GLOBAL const Counters *counters)
{
    return counters->status == STATUS_OK ? counters->written : 0;
}

/* What a sort has to do: all the pairs that are complete or, without counters, its whole room. */
FUNCTION uint32_t items_to_sort(GLOBAL const Counters *counters, uint32_t room)
{
    return counters ? complete_pairs(counters) : room;
}

FUNCTION void add_wide(GLOBAL WideCount *total, uint64_t count)
{
    uint32_t low = (uint32_t)count;
    uint32_t before = fetch_add(&total->low, low);
    uint32_t high = (uint32_t)(count >> 32) + (before + low < before);
    if (high) fetch_add(&total->high, high);
}

/* After a pass that has counted the entries of lists, this makes pairs of them, and notes if those
 * are to be stored and do not fit. */
FUNCTION void settle_entries(GLOBAL Counters *counters, uint32_t entries_per_pair, bool stores,
                             uint32_t capacity)
{
    const uint64_t found = wide(counters->pairs) / entries_per_pair;
    counters->pairs = (WideCount){(uint32_t)found, (uint32_t)(found >> 32)};
    if (!stores || counters->status != STATUS_OK) return;
    if (found > capacity)
        counters->status = STATUS_CAPACITY;
    else
        counters->written = (uint32_t)found;
}

#endif
