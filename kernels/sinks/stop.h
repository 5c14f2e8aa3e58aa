/* Ending a scan early, because it is cancelled or has found more than the pass's `max_pairs`.
 *
 * A worker that learns of either calls stop_scan, and leaves the rest of its work undone. The tally
 * then reads as if the pairs had not fitted, so that the later stages have nothing to do. */
#ifndef NPR_STOP_H
#define NPR_STOP_H

#include "sink.h"

FUNCTION bool is_cancelled(Sink sink)
{
#ifdef IN_OPENCL
    return sink.cancels && *sink.cancels > sink.pass.cancels;
#else
    return sink.cancels &&
           atomic_load_explicit(sink.cancels, memory_order_relaxed) > sink.pass.cancels;
#endif
}

/* Adds `pairs` to the tally, and returns whether it then has too many. The high word is read first,
 * so that a carry by another worker can only make the total seem less. */
FUNCTION bool passes_max_pairs(Sink sink, uint64_t pairs)
{
    GLOBAL WideCount *total = &sink.counters->pairs;
    add_wide(total, pairs);
    const uint32_t high = fetch_add(&total->high, 0);
    const WideCount so_far = {fetch_add(&total->low, 0), high};
    return wide(sink.pass.max_pairs) && wide(so_far) > wide(sink.pass.max_pairs);
}

FUNCTION void stop_scan(GLOBAL Counters *counters)
{
    compare_and_swap(&counters->is_stopped, false, true);
    compare_and_swap(&counters->status, STATUS_OK, STATUS_CAPACITY);
}

#endif
