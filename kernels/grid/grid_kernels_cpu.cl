/* The grid's kernels in the cpu profile: each worker takes its own chunk of the rows, parts of the
 * keys, or shares of the sorted entities. */
#include "../platform/kernel.h"
#include "../verlet/filter_cpu.h"
#include "cells_cpu.h"
#include "gather_cpu.h"
#include "keys_cpu.h"
#include "sample.h"
#include "scan_cpu.h"

KERNEL(sample_gaps, GRID)
{
    const Range chunk = own_chunk(frame.sample_count);
    for (uint32_t k = chunk.begin; k < chunk.end; k += LANES)
        measure_gaps((Sample){sample, frame.sample_count}, k, 0, frame.sample_count / 2);
}

/* The keys are in the index's items until the gather puts the sorted rows there. */
KERNEL(key_chunks, GRID)
{
    const Input input = INPUT_FROM_PARAMETERS;
    compute_keys(own_plan, &input, own_tags, own_chunk(frame.count), parts, own_items,
                 counts + (size_t)worker() * parts.count);
}

KERNEL(partition_chunks, GRID)
{
    const Input input = INPUT_FROM_PARAMETERS;
    partition_records(&input, own_chunk(frame.count), parts, own_items,
                      counts + (size_t)worker() * parts.count, unsorted);
}

/* Cell starts and gather are one kernel, so that a part stays in cache between them. */
KERNEL(gather_parts, GRID)
{
    const Sorted sorted = {own_shapes, own_column};
    const uint32_t key_count = own_plan->key_count;
    const Range share = own_share((key_count >> parts.shift) + 1);
    for (uint32_t k = share.begin; k < share.end; k++) {
        const Part part = part_at(own_plan, parts, counts + (size_t)(chunks - 1) * parts.count, k);
        count_cells(part, unsorted, own_cells);
        if (part.keys.end > key_count) own_plan->valid_count = own_cells[key_count + 1];
        gather_part(part, unsorted, own_cells, sorted, own_items);
        measure_part(part, own_plan, own_cells, sorted);
    }
}

/* A worker takes every so-many-th share, since the work in a share varies with its position. */
KERNEL(scan_shares, SEARCH)
{
    Scanner scanner;
    open_scanner(&scanner, INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other),
                 SINK_FROM_PARAMETERS);
    for (uint32_t begin = owners.begin + worker() * share;
         begin < owners.end && is_running(counters); begin += workers() * share)
        scan_share(&scanner, (Range){begin, min_uint(begin + share, owners.end)});
    close_hits(&scanner.hits, scanner.tests);
}

/* Each index comes with its current shapes. */
KERNEL(filter_runs, SEARCH)
{
    filter_share(INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), candidates,
                 candidate_room, own_chunk(counters->candidates_tested), SINK_FROM_PARAMETERS);
}
