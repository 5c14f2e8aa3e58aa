/* Where pairs go, and how they are counted. */
#ifndef NPR_SINK_H
#define NPR_SINK_H

#include "../records.h"

/* How often a context has been cancelled. It can rise while a scan runs. */
#ifdef IN_OPENCL
typedef volatile uint32_t Cancels;
#else
#include <stdatomic.h>
typedef atomic_uint Cancels;
#endif

typedef struct {
    GLOBAL uint32_t *pairs; /* i, j, i, j, ... */
    GLOBAL Counters *counters;
    Pass pass;
    GLOBAL const Cancels *cancels; /* NULL if the work cannot be cancelled. */
} Sink;

/* The first of `count` slots for pairs; those at or past the capacity must not be written. The
 * cursor is pulled back to the capacity, so it cannot wrap. */
FUNCTION uint32_t reserve_pairs(Sink sink, uint32_t count)
{
    uint32_t slot = fetch_add(&sink.counters->written, count);
    if (slot + count > sink.pass.capacity) {
        fetch_min(&sink.counters->written, sink.pass.capacity);
        compare_and_swap(&sink.counters->status, STATUS_OK, STATUS_CAPACITY);
    }
    return min_uint(slot, sink.pass.capacity);
}

/* The pairs for later stages to work on: none, unless all are there. */
FUNCTION uint32_t complete_pairs(GLOBAL const Counters *counters)
{
    return counters->status == STATUS_OK ? counters->written : 0;
}

FUNCTION void add_wide(GLOBAL WideCount *total, uint64_t count)
{
    uint32_t low = (uint32_t)count;
    uint32_t before = fetch_add(&total->low, low);
    uint32_t high = (uint32_t)(count >> 32) + (before + low < before);
    if (high) fetch_add(&total->high, high);
}

#endif
