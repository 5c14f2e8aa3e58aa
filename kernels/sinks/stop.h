/* Ending a traversal early, because it is cancelled or has found more than the sink's `max_pairs`.
 *
 * A worker that learns of either calls stop_scan, and leaves the rest of its work undone. The
 * counters then read as if the pairs had not fitted, so the later stages do nothing.
 *
 * A GPU that drives a display is reset if one launch takes seconds, and the host cannot foresee how
 * long one will take. So each launch also has a limit on its tests. If it passes that, the host
 * runs the search again, with the work shared among more launches. */
#ifndef NPR_STOP_H
#define NPR_STOP_H

#include "../platform/group.h"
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

/* Adds to a total, and returns about what it then is. The high word is read first, so that a carry
 * by another worker can only make it seem less. */
FUNCTION uint64_t add_and_read(GLOBAL WideCount *total, uint64_t count)
{
    add_wide(total, count);
    const uint32_t high = fetch_add(&total->high, 0);
    return wide((WideCount){fetch_add(&total->low, 0), high});
}

/* Adds `pairs` to the counters, and returns whether there are then too many. */
FUNCTION bool passes_max_pairs(Sink sink, uint64_t pairs)
{
    if (sink.max_pairs) return add_and_read(&sink.counters->pairs, pairs) > sink.max_pairs;
    add_wide(&sink.counters->pairs, pairs);
    return false;
}

/* Likewise for `tests`. */
FUNCTION bool passes_max_tests(Sink sink, uint64_t tests)
{
    add_wide(&sink.counters->tests, tests);
    if (!sink.max_tests || add_and_read(&sink.counters->heavy_tests, tests) <= sink.max_tests)
        return false;
    compare_and_swap(&sink.counters->is_too_heavy, false, true);
    return true;
}

/* The number that this group would have if all the pass's launches were one. */
FUNCTION uint32_t group_in_pass(Pass pass)
{
    return group_number() * pass.launches + pass.launch;
}

FUNCTION void stop_scan(GLOBAL Counters *counters)
{
    compare_and_swap(&counters->is_stopped, false, true);
    compare_and_swap(&counters->status, STATUS_OK, STATUS_CAPACITY);
}

#endif
