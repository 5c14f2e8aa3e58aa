/* Ending a scan early, because it is cancelled or has found more than the pass's `max_pairs`.
 *
 * A worker that learns of either calls stop_scan, and leaves the rest of its work undone. The tally
 * then reads as if the pairs had not fitted, so that the later stages have nothing to do. */
#ifndef NPR_STOP_H
#define NPR_STOP_H

#include "emit.h"

FUNCTION bool is_cancelled(Output output)
{
#ifdef IN_OPENCL
    return output.cancels && *output.cancels > output.pass.cancels;
#else
    return output.cancels &&
           atomic_load_explicit(output.cancels, memory_order_relaxed) > output.pass.cancels;
#endif
}

/* Adds `pairs` to the tally, and returns whether it then has too many. The high word is read first,
 * so that a carry by another worker can only make the total seem less. */
FUNCTION bool passes_max_pairs(Output output, uint64_t pairs)
{
    GLOBAL WideCount *total = &output.tally->pairs;
    add_wide(total, pairs);
    const uint32_t high = shared_add(&total->high, 0);
    const WideCount so_far = {shared_add(&total->low, 0), high};
    return wide(output.pass.max_pairs) && wide(so_far) > wide(output.pass.max_pairs);
}

FUNCTION void stop_scan(GLOBAL Tally *tally)
{
    shared_replace(&tally->is_stopped, false, true);
    shared_replace(&tally->status, STATUS_OK, STATUS_CAPACITY);
}

#endif
