/* The cpu profile: each work-item runs a stage of the C path over its own chunk, part or share. */
#include "../grid/grid_kernels.cl"
#include "../grid/cells_cpu.h"
#include "../grid/gather_cpu.h"
#include "../grid/keys_cpu.h"
#include "../grid/scan_cpu.h"
#include "../verlet/filter_cpu.h"

KERNEL void sample_entities(INPUT_PARAMETERS, Frame frame, __global const Plan *plan,
                            __global Real *values)
{
    Input input = INPUT_FROM_PARAMETERS;
    Sample sample = {values, frame.sample_count};
    Range chunk = own_chunk(sample.count);
    for (uint k = chunk.begin; k < chunk.end; k++)
        draw_entry(space_of(plan), sample, k, &input, frame.count);
}

KERNEL void sample_gaps(Frame frame, __global Real *values)
{
    Sample sample = {values, frame.sample_count};
    Range chunk = own_chunk(sample.count);
    for (uint k = chunk.begin; k < chunk.end; k += LANES)
        measure_gaps(sample, k, 0, sample.count / 2);
}

KERNEL void key_chunks(INPUT_PARAMETERS, __global const Tag *tags, uint count, Parts parts,
                       __global Plan *plan, __global uint *keys, __global uint *counts)
{
    Input input = INPUT_FROM_PARAMETERS;
    compute_keys(plan, &input, tags, own_chunk(count), parts, keys,
                 counts + get_global_id(0) * parts.count);
}

KERNEL void partition_chunks(INPUT_PARAMETERS, uint count, Parts parts, __global const uint *keys,
                             __global uint *slots, __global Record *records)
{
    Input input = INPUT_FROM_PARAMETERS;
    partition_records(&input, own_chunk(count), parts, keys, slots + get_global_id(0) * parts.count,
                      records);
}

/* Cell starts and gather are one kernel, so that the part stays in cache between them. Neighbouring
 * work-items take parts far apart, since the parts in use are all at the front. */
KERNEL void gather_parts(__global Plan *plan, Parts parts, __global const uint *slots, uint chunks,
                         __global const Record *records, __global uint *cell_starts,
                         __global Real *shapes, uint column, __global uint *rows)
{
    Sorted sorted = {shapes, column};
    for (uint k = get_global_id(0); k < parts.count; k += get_global_size(0)) {
        Part part = part_at(plan, parts, slots + (chunks - 1) * parts.count, k);
        count_cells(part, records, cell_starts);
        gather_part(part, records, cell_starts, sorted, rows);
        measure_part(part, plan, cell_starts, sorted);
    }
}

/* A work-item takes every so-many-th share, since the work in a share varies with its position. */
KERNEL void scan_shares(INDEX_PARAMETERS(own), INDEX_PARAMETERS(other), uint count, Pass pass,
                        __global Counters *counters, __global uint *pairs,
                        __global const Cancels *cancels)
{
    uint step = get_global_size(0) * SCAN_SHARE;
    for (uint begin = get_global_id(0) * SCAN_SHARE; begin < count; begin += step) {
        if (fetch_add(&counters->is_stopped, 0)) return;
        scan_share(INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other),
                   (Range){begin, begin + SCAN_SHARE}, (Sink){pairs, counters, pass, cancels});
    }
}

/* Each index comes with its current shapes. */
KERNEL void sift_chunks(INDEX_PARAMETERS(own), INDEX_PARAMETERS(other), __global const uint *kept,
                        uint room, Pass pass, __global Counters *counters, __global uint *pairs,
                        __global const Cancels *cancels)
{
    filter_share(INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), kept, room,
               own_chunk(counters->candidates_tested), (Sink){pairs, counters, pass, cancels});
}
