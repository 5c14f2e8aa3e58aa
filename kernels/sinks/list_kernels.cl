/* The kernels that turn pairs into neighbour lists, shifts and distances, in both profiles. */
#include "../platform/kernel.h"
#include "csr_lists.h"

#define MEASURES_FROM_PARAMETERS                                                                   \
    {                                                                                              \
        {space_of(plan), first_shapes, second_shapes}, shifts, distances                           \
    }
#define LISTS_FROM_PARAMETERS                                                                      \
    {                                                                                              \
        layout, counters, totals, offsets, neighbours, group_number()                              \
    }

KERNEL(write_measures, LIST)
{
    const Measures measures = MEASURES_FROM_PARAMETERS;
    measure_pairs(&measures, pairs, complete_pairs(counters));
}

KERNEL(clear_lists, LIST)
{
    const Lists lists = LISTS_FROM_PARAMETERS;
    clear_cursors(&lists);
}

KERNEL(count_lists, LIST)
{
    const Lists lists = LISTS_FROM_PARAMETERS;
    count_entries(&lists, pairs);
}

/* Lengths may have been counted for pairs that then did not fit. Every list is then empty. */
FUNCTION Lists unless_failed(Lists lists)
{
    if (lists.counters->status != STATUS_OK) lists.layout.planes = 0;
    return lists;
}

/* Only later groups need a group's total. */
KERNEL(total_lists, LIST)
{
    const Lists given = LISTS_FROM_PARAMETERS;
    const Lists lists = unless_failed(given);
    SHARED uint32_t scratch[GROUP_SCRATCH];
    if (group_number() + 1 < group_count()) total_entries(scratch, &lists);
}

KERNEL(write_offsets, LIST)
{
    const Lists given = LISTS_FROM_PARAMETERS;
    const Lists lists = unless_failed(given);
    SHARED uint32_t scratch[PREFIX_SCRATCH];
    offset_lists(scratch, &lists);
}

KERNEL(write_lists, LIST)
{
    const Lists lists = LISTS_FROM_PARAMETERS;
    const Measures measures = MEASURES_FROM_PARAMETERS;
    place_entries(&lists, pairs, &measures);
}
