/* The cpu profile's kernels that never see a shape. One program serves every form. */
#include "../contacts/contact_kernels.cl"
#include "../geometry/labels.cl"
#include "../sort/radix_cpu.cl"

KERNEL void place_chunks(__global uint *counts, uint digits, uint chunks)
{
    counts_to_slots(counts, digits, chunks);
}

KERNEL void count_pair_chunks(__global const uint *pairs, __global const Counters *counters, Digit digit,
                              __global uint *counts)
{
    count_pair_digits(pairs, own_chunk(complete_pairs(counters)), digit,
                      counts + get_global_id(0) * digit.values);
}

KERNEL void scatter_pair_chunks(__global const uint *from, __global const Counters *counters, Digit digit,
                                __global uint *slots, __global uint *to)
{
    scatter_pairs(from, own_chunk(complete_pairs(counters)), digit,
                  slots + get_global_id(0) * digit.values, to);
}
