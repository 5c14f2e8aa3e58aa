/* The kernels that start from rows or pairs. Both profiles have them, in a program of their own,
 * which is built only when a margin, lists, shifts or distances are first asked for. */
#include "../parameters.h"
#include "csr_lists.h"
#include "../verlet/skin.h"

KERNEL void copy_entities(INPUT_PARAMETERS, uint count, __global const Plan *plan,
                          __global Real *by_row)
{
    Input input = INPUT_FROM_PARAMETERS;
    copy_shapes(space_of(plan), &input, count, by_row);
}

KERNEL void track_labels(INPUT_PARAMETERS, uint count, __global Plan *plan,
                         __global const Tag *tags)
{
    Input labels = INPUT_FROM_PARAMETERS;
    track_tags(plan, &labels, count, tags);
}

KERNEL void pad_entities(uint count, __global Plan *plan, __global const Real *current,
                         __global Real *outer, float margin)
{
    add_skins(plan, current, count, outer, margin);
}

KERNEL void begin_sift(__global const Plan *first, __global const Plan *second,
                       __global const Counters *scanned, __global Counters *counters)
{
    if (member() == 0) open_filtering(first, second, scanned, counters);
}

#define MEASURE_PARAMETERS                                                                         \
    __global const Plan *plan, __global const Real *first, __global const Real *second,            \
        __global int *shifts, __global Real *distances
#define MEASURES_FROM_PARAMETERS                                                                   \
    {                                                                                              \
        {space_of(plan), first, second}, shifts, distances                                         \
    }

KERNEL void write_measures(__global const Counters *counters, __global const Pair *pairs,
                           MEASURE_PARAMETERS)
{
    Measures measures = MEASURES_FROM_PARAMETERS;
    measure_pairs(&measures, pairs, complete_pairs(counters));
}

#define LIST_PARAMETERS                                                                            \
    ListLayout layout, __global Counters *counters, __global uint *totals, __global ulong *offsets,      \
        __global uint *neighbours
#define LISTS_FROM_PARAMETERS                                                                      \
    {                                                                                              \
        layout, counters, totals, offsets, neighbours                                                 \
    }

KERNEL void clear_lists(LIST_PARAMETERS)
{
    Lists lists = LISTS_FROM_PARAMETERS;
    clear_cursors(&lists);
}

KERNEL void count_lists(LIST_PARAMETERS, __global const Pair *pairs)
{
    Lists lists = LISTS_FROM_PARAMETERS;
    count_entries(&lists, pairs);
}

KERNEL void total_lists(LIST_PARAMETERS)
{
    __local uint scratch[GROUP_SCRATCH];
    Lists lists = LISTS_FROM_PARAMETERS;
    total_entries(scratch, &lists);
}

KERNEL void write_offsets(LIST_PARAMETERS)
{
    __local uint scratch[PREFIX_SCRATCH];
    Lists lists = LISTS_FROM_PARAMETERS;
    offset_lists(scratch, &lists);
}

KERNEL void write_lists(LIST_PARAMETERS, __global const Pair *pairs, MEASURE_PARAMETERS)
{
    Lists lists = LISTS_FROM_PARAMETERS;
    Measures measures = MEASURES_FROM_PARAMETERS;
    place_entries(&lists, pairs, &measures);
}
