/* The kernels that compare a frame with its history. Both profiles use them. */
#include "id_maps.h"
#include "contact_events.h"
#include "matching.h"

#define COMPARISON_PARAMETERS                                                                      \
    __global uint *now, CacheLayout now_layout, __global uint *then, CacheLayout then_layout,    \
        __global Counters *counters
#define COMPARISON_FROM_PARAMETERS(is_first_step)                                                  \
    comparison_of(now, &now_layout, then, &then_layout, counters, is_first_step)

KERNEL void open_events(COMPARISON_PARAMETERS, __global const uint *first_items,
                        __global const ulong *first_ids, __global const uint *second_items,
                        __global const ulong *second_ids)
{
    Comparison comparison = COMPARISON_FROM_PARAMETERS(true);
    open_cache(&comparison, (Entities){first_items, first_ids},
                (Entities){second_items, second_ids});
}

KERNEL void trace_entities(COMPARISON_PARAMETERS)
{
    Comparison comparison = COMPARISON_FROM_PARAMETERS(false);
    trace_sets(&comparison);
}

KERNEL void match_contacts(COMPARISON_PARAMETERS, __global const Pair *pairs,
                           __global uint *previous_slots)
{
    __local uint scratch[GROUP_SCRATCH];
    Comparison comparison = COMPARISON_FROM_PARAMETERS(false);
    match_pairs(scratch, &comparison, pairs, previous_slots);
}

KERNEL void count_events(COMPARISON_PARAMETERS)
{
    __local uint scratch[GROUP_SCRATCH];
    Comparison comparison = COMPARISON_FROM_PARAMETERS(false);
    count_ended(scratch, &comparison);
}

KERNEL void write_events(COMPARISON_PARAMETERS, __global const uint *previous_slots,
                         __global Contact *began, __global Contact *ended)
{
    __local uint scratch[PREFIX_SCRATCH];
    Comparison comparison = COMPARISON_FROM_PARAMETERS(false);
    list_events(scratch, &comparison, previous_slots, began, ended);
}
