/* Every kernel, as K(name, FAMILY), by program and profile.
 *
 * A program is built when it is first needed. The common one never sees a shape, and the others are
 * built for each kernel variant. The host runtime runs the kernels of the cpu profile. */
#ifndef NPR_KERNEL_LISTS_H
#define NPR_KERNEL_LISTS_H

// clang-format off

#define COMMON_KERNELS(K) \
    K(copy_labels, SET) K(copy_words, SET) \
    K(open_contacts, CONTACT) K(map_ids, CONTACT) K(match_contacts, CONTACT) \
    K(count_events, CONTACT) K(write_events, CONTACT) K(orient_pairs, CONTACT)
#define CPU_COMMON_KERNELS(K) \
    K(count_chunks, SORT) K(place_chunks, SORT) K(scatter_chunks, SORT) K(sort_lists, LIST) \
    K(sort_exclusions, SET)
#define GPU_COMMON_KERNELS(K) K(count_digits, SORT) K(scan_counts, SORT) K(scatter_digits, SORT)

#define GRID_KERNELS(K) K(plan_levels, GRID) K(weigh_levels, SEARCH) K(check_displacements, SET)
#define SCALAR_GRID_KERNELS(K) \
    K(open_plan, SET) K(sample_entities, GRID) K(schedule_levels, SEARCH) K(unsort_shapes, SET)
#define CPU_GRID_KERNELS(K) \
    K(sample_gaps, GRID) K(key_chunks, GRID) K(partition_chunks, GRID) K(gather_parts, GRID) \
    K(scan_shares, SEARCH) K(filter_runs, SEARCH)
#define GPU_GRID_KERNELS(K) \
    K(sample_gap_slices, GRID) K(key_entities, GRID) K(gather_shapes, GRID) K(list_rows, SET) \
    K(scan_entities, SEARCH) K(scan_plain_pairs, SEARCH) K(scan_in_teams, SEARCH) \
    K(scan_keyless_entities, SEARCH) K(scan_keyless_in_teams, SEARCH) K(filter_pairs, SEARCH)

#define ROW_KERNELS(K) \
    K(copy_entities, SET) K(check_rows, SET) K(compare_labels, SET) K(add_skin, SET) \
    K(begin_filtering, SEARCH) K(write_measures, LIST) K(clear_lists, LIST) K(count_lists, LIST) \
    K(total_lists, LIST) K(write_offsets, LIST) K(write_lists, LIST)

#define BVH_PAIR_KERNELS(K) \
    K(order_items, BVH) K(split_nodes, BVH) K(fit_boxes, BVH) K(open_counters, SEARCH) \
    K(pair_by_bvh, SEARCH)
#define BVH_QUERY_KERNELS(K) K(answer_batch, SEARCH) K(measure_lists, LIST)
#define BVH_KERNELS(K) BVH_PAIR_KERNELS(K) BVH_QUERY_KERNELS(K)
#define GPU_BVH_KERNELS(K) K(answer_casts, SEARCH) K(measure_casts, LIST)

#define NEIGHBOURHOOD_KERNELS(K) \
    K(clear_histogram, SEARCH) K(visit_neighbourhoods, SEARCH) K(settle_neighbourhoods, SEARCH)

#define GHOST_KERNELS(K) \
    K(copy_by_row, SET) K(clear_bounds, GHOST) K(wrap_entities, GHOST) K(follow_entities, GHOST) \
    K(count_ghosts, GHOST) K(write_proxies, GHOST) \
    K(clear_bins, IMAGE) K(visit_images, IMAGE) K(settle_images, IMAGE)

#define SWEPT_KERNELS(K) \
    K(bound_sweeps, MOTION) K(gather_starts, MOTION) K(fit_motions, MOTION) K(open_sweeps, SWEPT) \
    K(validate_sweeps, SWEPT) K(pair_by_sweeps, SWEPT) K(filter_sweeps, SWEPT) \
    K(measure_impacts, IMPACT)

#define ALL_KERNELS(K) \
    COMMON_KERNELS(K) CPU_COMMON_KERNELS(K) GPU_COMMON_KERNELS(K) \
    GRID_KERNELS(K) CPU_GRID_KERNELS(K) GPU_GRID_KERNELS(K) SCALAR_GRID_KERNELS(K) \
    ROW_KERNELS(K) BVH_KERNELS(K) GPU_BVH_KERNELS(K) \
    NEIGHBOURHOOD_KERNELS(K) GHOST_KERNELS(K) SWEPT_KERNELS(K)

// clang-format on

#endif
