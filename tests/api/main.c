/* Usage: nearpairs_tests [CONFIGURATION]
 * Runs every suite in that configuration, or in each in turn. Check's CK_ variables pick tests. */
#include "../stages/stages.h"
#include "suites.h"

#include <stdio.h>

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

static Suite *(*const suites[])(void) = {
    oracle_suite,
    devices_suite,
    arguments_suite,
    random_scenes_suite,
    views_suite,
    sorted_output_suite,
    statistics_suite,
    fixed_buffers_suite,
    chunks_suite,
    large_results_suite,
    invalid_entities_suite,
    spatial_order_suite,
    thresholds_suite,
    extreme_worlds_suite,
    uneven_scenes_suite,
    frames_suite,
    allocator_suite,
    subnormals_suite,
    threads_suite,
    thread_counts_suite,
    shared_queries_suite,
    cancels_suite,
    properties_suite,
    races_suite,
    tuning_suite,
    interop_suite,
    iterator_suite,
    device_order_suite,
    device_queries_suite,
    radix_sort_suite,
    prefix_scan_suite,
    strides_suite,
    filters_suite,
    two_sets_suite,
    events_suite,
    in_flight_suite,
    blocked_queue_suite,
    detach_suite,
    cuda_contexts_suite,
    cuda_pointers_suite,
    cuda_graphs_suite,
    grids_suite,
    periodic_suite,
    periodic_limits_suite,
    large_periodic_suite,
    world_arguments_suite,
    float64_suite,
    max_reach_suite,
    lists_suite,
    list_chunks_suite,
    device_lists_suite,
    margins_suite,
    margin_changes_suite,
    candidates_suite,
    neighbourhoods_suite,
    neighbourhood_cases_suite,
    combinations_suite,
    methods_suite,
    fallback_suite,
    gpu_scans_suite,
    query_cases_suite,
    query_batches_suite,
    query_arguments_suite,
    query_combinations_suite,
    query_lattices_suite,
    query_costs_suite,
    single_queries_suite,
    edits_suite,
    edit_sequences_suite,
    sleep_suite,
    query_stack_suite,
    sleep_sequences_suite,
    exclusions_suite,
    images_suite,
    image_frames_suite,
    image_arguments_suite,
    group_cells_suite,
    type_cutoffs_suite,
    swept_suite,
};

static bool passes(const configuration *c)
{
    printf("Configuration: %s\n", c->name);
    configuration_begin(c);
    SRunner *runner = srunner_create(NULL);
    for (size_t k = 0; k < LENGTH(suites); k++) srunner_add_suite(runner, suites[k]());
    bool passed = all_pass(runner);
    configuration_end();
    return passed;
}

static int run_each(void)
{
    bool passed = true;
    for (const configuration *c = configurations; c->name; c++)
        if (configuration_runs_here(c)) passed &= passes(c);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run_named(const char *name)
{
    for (const configuration *c = configurations; c->name; c++) {
        if (strcmp(c->name, name) != 0) continue;
        if (configuration_runs_here(c)) return passes(c) ? EXIT_SUCCESS : EXIT_FAILURE;
        printf("This machine has no %s.\n", name);
        return EXIT_SKIPPED;
    }
    fprintf(stderr, "No configuration is named %s. There are:\n", name);
    for (const configuration *c = configurations; c->name; c++) fprintf(stderr, "  %s\n", c->name);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    return argc > 1 ? run_named(argv[1]) : run_each();
}
