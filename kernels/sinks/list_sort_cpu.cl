/* Sorts the lists in `unsorted`, which csr_lists.h has built, into `neighbours` or into `pairs`. */
#include "../platform/kernel.h"
#include "list_sort_cpu.h"

KERNEL(sort_lists, LIST)
{
    GLOBAL const uint32_t *ends =
        totals + MAX_SHARES + (size_t)(layout.planes - 1) * layout.row_count;
    if (!complete_pairs(counters)) return;
    if (neighbours)
        sort_each_list(layout, ends, unsorted, neighbours, 1);
    else
        sort_each_list(layout, ends, unsorted, (GLOBAL uint32_t *)pairs, 2);
}
