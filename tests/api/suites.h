/* One suite a file, of the same name. */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include "support.h"

Suite *oracle_suite(void);
Suite *devices_suite(void);
Suite *arguments_suite(void);
Suite *random_scenes_suite(void);
Suite *views_suite(void);
Suite *sorted_output_suite(void);
Suite *statistics_suite(void);
Suite *fixed_buffers_suite(void);
Suite *chunks_suite(void);
Suite *large_results_suite(void);
Suite *invalid_entities_suite(void);
Suite *spatial_order_suite(void);
Suite *thresholds_suite(void);
Suite *extreme_worlds_suite(void);
Suite *uneven_scenes_suite(void);
Suite *frames_suite(void);
Suite *allocator_suite(void);
Suite *subnormals_suite(void);
Suite *threads_suite(void);
Suite *cancels_suite(void);
Suite *properties_suite(void);
Suite *races_suite(void);
Suite *tuning_suite(void);
Suite *interop_suite(void);
Suite *filters_suite(void);
Suite *two_sets_suite(void);
Suite *events_suite(void);
Suite *in_flight_suite(void);
Suite *blocked_queue_suite(void);
Suite *grids_suite(void);
Suite *periodic_suite(void);
Suite *periodic_limits_suite(void);
Suite *large_periodic_suite(void);
Suite *world_arguments_suite(void);
Suite *float64_suite(void);
Suite *max_reach_suite(void);
Suite *lists_suite(void);
Suite *list_chunks_suite(void);
Suite *device_lists_suite(void);
Suite *margins_suite(void);
Suite *margin_changes_suite(void);
Suite *combinations_suite(void);
Suite *methods_suite(void);
Suite *query_cases_suite(void);
Suite *query_batches_suite(void);
Suite *query_arguments_suite(void);
Suite *query_combinations_suite(void);
Suite *single_queries_suite(void);
Suite *edits_suite(void);
Suite *edit_sequences_suite(void);

#endif
