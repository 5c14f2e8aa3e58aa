/* The C path's sort of pairs: the passes of kernels/serial/order.h, with one chunk. */
#include "order.h"

#include "sort/radix_cpu.cl"
#include "sinks/sink.h"

#define SLICE (1U << 20) /* Pairs between two looks at whether the task is cancelled. */

void npr_order_on_cpu(PairSort sort, const Task *task)
{
    const Range everything = {0, complete_pairs(sort.counters->host)};
    uint32_t *sides[2] = {sort.pairs->host, sort.spare->host};
    for (uint32_t pass = 0; pass < 2 * sort.each_word.count; pass++) {
        Digit digit = pair_digit(sort.each_word, pass);
        count_pair_digits(sides[pass % 2], everything, digit, sort.counts->host);
        counts_to_slots(sort.counts->host, digit.values, 1);
        for (uint32_t first = 0; first < everything.end; first += SLICE) {
            if (task && is_task_cancelled(task)) return;
            const Range slice = {first, min_uint(first + SLICE, everything.end)};
            scatter_pairs(sides[pass % 2], slice, digit, sort.counts->host, sides[1 - pass % 2]);
        }
    }
}
