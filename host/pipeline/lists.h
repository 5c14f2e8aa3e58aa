/* From pairs to neighbour lists in CSR form, and to shifts and distances. */
#ifndef NPR_LISTS_H
#define NPR_LISTS_H

#include "sort.h"
#include "task.h"

/* The cursors that each row has while lists are built: see kernels/sinks/csr_lists.h. */
uint32_t npr_list_planes(const Engine *engine);

/* True if a list's entries keep the order of their pairs even when those are not sorted. */
bool npr_lists_are_stable(const Engine *engine);

/* Builds the lists that `lists.layout` has the rows and ends of, with their shifts and distances.
 * `sort` is the one that has sorted the pairs, or NULL if their order does not matter. Returns
 * the layout with the planes that it chose. */
ListLayout npr_build_lists(const Chain *chain, ListArguments lists, uint32_t capacity,
                           const PairSort *sort);

/* `totals` has MAX_SHARES words and then a length for each row. This turns each length into the
 * first slot of its list, unless the counters have failed. `offsets` may be NULL. */
void npr_sum_lengths(const Chain *chain, uint32_t rows, uint32_t *totals, Counters *counters,
                     uint64_t *offsets);

/* True if sorting each list by itself suits this task, which is likely to have this many pairs. */
bool npr_lists_sort_quickly(const Engine *engine, const Task *task, uint64_t pairs);

/* Builds sorted lists so, from pairs in any order. They have no shifts or distances. `spare` is as
 * large as the pairs. */
void npr_build_sorted_lists(const Chain *chain, ListArguments lists, uint32_t capacity,
                            void *spare);

/* True if even the pairs are best sorted by way of lists. */
bool npr_lists_suit_sorting_pairs(const Engine *engine, const Task *task, uint64_t pairs,
                                  uint32_t capacity);
void npr_sort_pairs_by_lists(const Chain *chain, const Task *task, const SortArguments *sort);

/* True if full lists of this task are better found by scanning again than from its pairs, of which
 * it is likely to have this many. They then have no shifts or distances, and are in no order. */
bool npr_scan_suits_lists(const Engine *engine, const Task *task, uint64_t pairs);

/* Builds them so, once `sink` has the pairs. */
void npr_scan_for_lists(const Chain *chain, const Task *task, const SinkBuffers *sink,
                        ListArguments lists);

#endif
