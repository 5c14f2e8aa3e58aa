/* The limits of counts, histograms, the nearest and callbacks for neighbours. */
#include "neighbourhood_checks.h"

#include <stdatomic.h>

#define CALLBACK ((npr_request){.output = NPR_OUTPUT_NEIGHBOURS})

static const double quarters[] = {0, 0.25, 0.5, 0.75, 1};

/* Frees the scene. */
static void expect_requests(scene s, const npr_request *requests, size_t count)
{
    finder f = finder_open();
    neighbour_lists right = oracle_lists(&s);
    finder_update(&f, f.set, &s);
    for (size_t k = 0; k < count; k++) expect_neighbourhoods(&f, &right, requests[k]);
    neighbour_lists_free(&right);
    finder_close(&f);
    scene_free(&s);
}

/* A cloud with one sphere that covers it. */
static scene cloud_under_a_giant(uint32_t count)
{
    scene s = scene_block(SPHERES_3D, count, (float[3]){40, 40, 40}, 1);
    scene_resize(&s, count / 2, 100);
    return s;
}

START_TEST(sets_of_no_or_one_entity_have_empty_outputs)
{
    const npr_request requests[] = {COUNTS, histogram_of(quarters, 4), nearest(3), CALLBACK};
    expect_requests(scene_cloud(SPHERES_3D, _i, 1), requests, LENGTH(requests));
}
END_TEST

START_TEST(a_bin_has_its_lower_edge_and_the_last_has_both)
{
    scene s = scene_pile(SPHERES_3D, 5);
    for (uint32_t i = 0; i < s.count; i++) scene_place(&s, i, (double[3]){i}, 2);
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, histogram_of((double[]){1, 2, 2.5, 3}, 3)), NPR_OK);
    ck_assert(f.result.histogram[0] == 4 && f.result.histogram[1] == 3 &&
              f.result.histogram[2] == 2);
    ck_assert_uint_eq(f.result.count, 10);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(edges_may_be_many_or_beyond_the_types_range)
{
    static double many[NPR_MAX_BINS + 1];
    for (int k = 0; k <= NPR_MAX_BINS; k++) many[k] = sqrt((double)k / NPR_MAX_BINS);
    const npr_request requests[] = {
        histogram_of(many, NPR_MAX_BINS),
        histogram_of((double[]){-INFINITY, -1, 0, 1e-320, 1e-50, 0.5, 1e60, 1e300, INFINITY}, 8),
        histogram_of((double[]){-2, -1}, 1),
        histogram_of((double[]){-2, -1, 0}, 2),
        histogram_of((double[]){0, 1e-320}, 1),
        histogram_of((double[]){1e60, 1e61, 1e62}, 2)};
    scene s = scene_cloud(_i, 100, 1);
    scene_copy_row(&s, 1, &s, 0);
    expect_requests(s, requests, LENGTH(requests));
}
END_TEST

/* Their distances all count as zero, though with `_i` the sums of squares differ. */
START_TEST(coincident_points_come_in_the_order_of_their_rows)
{
    scene s = scene_pile(SPHERES_3D, 60);
    for (uint32_t i = 0; i < s.count; i++)
        scene_place(&s, i, (double[3]){_i * 0x1p-44 * (i * 37 % 60)}, 1);
    const npr_request requests[] = {nearest(1), nearest(7), nearest(59), nearest(UINT32_MAX)};
    expect_requests(s, requests, LENGTH(requests));
}
END_TEST

START_TEST(a_list_may_have_thousands)
{
    npr_request everything = CALLBACK, nearest_to_callback = nearest(2100);
    everything.sorted = everything.shifts = everything.distances = true;
    nearest_to_callback.output = NPR_OUTPUT_NEIGHBOURS;
    const npr_request requests[] = {nearest_to_callback, CALLBACK,     everything,   COUNTS,
                                    nearest(5),          nearest(256), nearest(300), nearest(9999)};
    expect_requests(cloud_under_a_giant(4500), requests, LENGTH(requests));
}
END_TEST

START_TEST(memory_follows_the_entities)
{
    scene s = scene_pile(SPHERES_3D, 1000);
    const npr_request requests[] = {COUNTS, histogram_of(quarters, 4), nearest(2)};
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, requests[_i]), NPR_OK);
    ck_assert_uint_eq(f.result.count, _i == 2 ? 2 * s.count : all_pairs_among(s.count));
    ck_assert_uint_lt(f.result.pair_bytes + f.result.staging_bytes, all_pairs_among(s.count) / 2);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

static bool stop_at_the_tenth(void *calls, const npr_neighbourhood *found)
{
    (void)found;
    return atomic_fetch_add((atomic_uint *)calls, 1) + 1 < 10;
}

static bool cancel(void *context, const npr_neighbourhood *found)
{
    (void)found;
    npr_context_cancel(context);
    return true;
}

START_TEST(the_callback_can_stop_or_cancel_the_search)
{
    scene s = scene_cloud(SPHERES_3D, 900, 1);
    neighbour_lists right = oracle_lists(&s);
    finder f = finder_open();
    atomic_uint calls = 0;
    npr_request request = {
        .output = NPR_OUTPUT_NEIGHBOURS, .on_neighbours = stop_at_the_tenth, .user = &calls};
    expect_error(f.context, finder_run(&f, &s, request), NPR_STOPPED, "callback");
    ck_assert(calls >= 10 && calls <= 10 + context_options().threads);
    request.on_neighbours = cancel;
    request.user = f.context;
    expect_status(f.context, finder_run(&f, &s, request), NPR_CANCELLED);
    expect_neighbourhoods(&f, &right, CALLBACK);
    neighbour_lists_free(&right);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(an_invalid_entity_or_too_many_pairs_fail_the_search)
{
    npr_request requests[] = {COUNTS, histogram_of(quarters, 4), nearest(3), CALLBACK};
    scene s = scene_cloud(SPHERES_3D, 200, 1);
    neighbour_lists right = oracle_lists(&s);
    finder f = finder_open();
    finder_update(&f, f.set, &s);
    expect_neighbourhoods(&f, &right, requests[_i]);
    requests[_i].max_pairs = f.result.count;
    expect_neighbourhoods(&f, &right, requests[_i]);
    requests[_i].max_pairs--;
    expect_error(f.context, try_neighbourhoods(&f, &right, requests[_i]), NPR_ERROR_CAPACITY,
                 "max_pairs");
    scene_set(&s, 77, 0, NAN);
    finder_update(&f, f.set, &s);
    expect_status(f.context, try_neighbourhoods(&f, &right, requests[_i]), NPR_ERROR_ENTITY);
    ck_assert_uint_eq(f.result.invalid_index, 77);
    neighbour_lists_free(&right);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_search_survives_each_failed_allocation)
{
    const npr_request requests[] = {COUNTS, histogram_of(quarters, 4), nearest(3), CALLBACK};
    scene s = cloud_under_a_giant(_i == 3 ? 2100 : 100);
    neighbour_lists right = oracle_lists(&s);
    finder f = finder_open_on(open_context(counted_options()), (npr_set_options){0});
    finder_update(&f, f.set, &s);
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        npr_search_destroy(f.search);
        expect_status(f.context, npr_search_create(f.context, &f.search), NPR_OK);
        allocations.failing_call = allocations.calls + ++call;
        failed = failure_was_reported(f.context, try_neighbourhoods(&f, &right, requests[_i]));
        expect_neighbourhoods(&f, &right, requests[_i]);
    }
    ck_assert_uint_gt(call, 2);
    destroy_without_leaks(f.context);
    neighbour_lists_free(&right);
    scene_free(&s);
}
END_TEST

START_TEST(requests_that_make_no_sense_are_refused)
{
    scene s = scene_cloud(SPHERES_3D, 10, 1), boxes = scene_cloud(BOXES_3D, 10, 1);
    finder f = finder_open();
    npr_history *history = NULL;
    expect_status(f.context, npr_history_create(f.context, &history), NPR_OK);
    const npr_reduction counts = NPR_REDUCTION_COUNTS;
    const npr_lists half = NPR_LISTS_HALF, full = NPR_LISTS_FULL;
    const npr_output chunks = NPR_OUTPUT_CHUNKS, callback = NPR_OUTPUT_NEIGHBOURS;
    const struct {
        npr_request request;
        const char *words;
    } refusals[] = {
        {{.output = callback}, "need each other"},
        {{.on_neighbours = cancel}, "need each other"},
        {{.output = callback, .on_neighbours = cancel, .lists = half}, "full lists"},
        {{.output = callback, .on_neighbours = cancel, .history = history}, "history"},
        {{.reduction = 3}, "not an npr_reduction"},
        {{.reduction = counts, .bin_count = 1}, "only for NPR_REDUCTION_HISTOGRAM"},
        {{.reduction = counts, .output = NPR_OUTPUT_COUNT}, "needs NPR_OUTPUT_GROW"},
        {{.reduction = counts, .distances = true}, "no lists, shifts or distances"},
        {{.reduction = counts, .candidates = true}, "candidates"},
        {{.reduction = counts, .queries = &(npr_queries){0}}, "queries"},
        {histogram_of(NULL, 1), "bin_edges"},
        {histogram_of(quarters, 0), "bin_count is 0"},
        {histogram_of(quarters, NPR_MAX_BINS + 1), "bin_count is 4097"},
        {histogram_of((double[]){0, 1, 1}, 2), "edge 2 is 1"},
        {histogram_of((double[]){NAN, 1}, 1), "must rise"},
        {{.max_neighbours = 1}, "needs NPR_LISTS_FULL"},
        {{.max_neighbours = 1, .lists = half}, "needs NPR_LISTS_FULL"},
        {{.max_neighbours = 1, .lists = full, .output = NPR_OUTPUT_BUFFER}, "buffer"},
        {{.candidates = true, .output = NPR_OUTPUT_COUNT}, "keeps its pairs"},
        {{.candidates = true, .output = chunks, .on_chunk = ignore_chunk}, "keeps its pairs"},
        {{.candidates = true, .shifts = true}, "stale"},
        {{.candidates = true, .distances = true}, "stale"},
        {{.oriented_by_id = true, .lists = full}, "full lists"},
        {{.oriented_by_id = true, .sorted = true, .output = chunks, .on_chunk = ignore_chunk},
         "sorted pairs"},
    };
    for (size_t k = 0; k < LENGTH(refusals); k++)
        expect_error(f.context, finder_run(&f, &s, refusals[k].request), NPR_ERROR_ARGUMENT,
                     refusals[k].words);
    expect_error(f.context, finder_run(&f, &boxes, nearest(1)), NPR_ERROR_ARGUMENT, "has boxes");
    expect_error(f.context, finder_run(&f, &boxes, histogram_of(quarters, 4)), NPR_ERROR_ARGUMENT,
                 "has boxes");
    expect_frame(&f, &s, SORTED);
    npr_history_destroy(history);
    finder_close(&f);
    scene_free(&s);
    scene_free(&boxes);
}
END_TEST

Suite *neighbourhood_cases_suite(void)
{
    Suite *suite = suite_create("neighbourhood_cases");
    TCase *group = add_neighbourhood_group(suite);
    tcase_add_loop_test(group, sets_of_no_or_one_entity_have_empty_outputs, 0, 2);
    tcase_add_test(group, a_bin_has_its_lower_edge_and_the_last_has_both);
    add_for_variants(group, edges_may_be_many_or_beyond_the_types_range,
                     SPHERE_VARIANTS & plain_variants());
    tcase_add_loop_test(group, coincident_points_come_in_the_order_of_their_rows, 0, 2);
    tcase_add_test(group, a_list_may_have_thousands);
    tcase_add_loop_test(group, memory_follows_the_entities, 0, 3);
    tcase_add_test(group, the_callback_can_stop_or_cancel_the_search);
    tcase_add_loop_test(group, an_invalid_entity_or_too_many_pairs_fail_the_search, 0, 4);
    if (!on_a_device()) tcase_add_loop_test(group, a_search_survives_each_failed_allocation, 0, 4);
    tcase_add_test(group, requests_that_make_no_sense_are_refused);
    return suite;
}
