/* Ending a traversal early, because it is cancelled or has found more than the sink's `max_pairs`.
 *
 * A worker that learns of either calls stop_scan, and leaves the rest of its work undone. The
 * counters then read as if the pairs had not fitted, so the later stages do nothing. */
#ifndef NPR_STOP_H
#define NPR_STOP_H

#include "sink.h"

FUNCTION bool is_cancelled(Sink sink)
{
    return sink.cancels && *sink.cancels > sink.pass.cancels;
}

/* False if the traversal failed before it began, or a worker has stopped it. */
FUNCTION bool is_running(GLOBAL const Counters *counters)
{
    return !counters->has_failed && !load_shared(&counters->is_stopped);
}

/* Adds `pairs` to the counters, and returns whether there are then too many. The high word is read
 * first, so that a carry by another worker can only make the total seem less. */
FUNCTION bool passes_max_pairs(Sink sink, uint64_t pairs)
{
    GLOBAL WideCount *total = &sink.counters->pairs;
    add_wide(total, pairs);
    const uint32_t high = fetch_add(&total->high, 0);
    const WideCount so_far = {fetch_add(&total->low, 0), high};
    return sink.max_pairs && wide(so_far) > sink.max_pairs;
}

FUNCTION void stop_scan(GLOBAL Counters *counters)
{
    compare_and_swap(&counters->is_stopped, false, true);
    compare_and_swap(&counters->status, STATUS_OK, STATUS_CAPACITY);
}

#endif
