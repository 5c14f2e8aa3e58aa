/* A batch is a search like any other: of any size, into any output, and in flight. */
#include "on_device.h"

static const npr_request outputs[] = {
    {.output = NPR_OUTPUT_GROW},
    {.output = NPR_OUTPUT_GROW, .sorted = true},
    {.output = NPR_OUTPUT_COUNT},
    {.output = NPR_OUTPUT_BUFFER, .sorted = true},
    {.output = NPR_OUTPUT_CHUNKS, .capacity = 3000},
    {.output = NPR_OUTPUT_CHUNKS, .capacity = 3000, .sorted = true},
    {.output = NPR_OUTPUT_DEVICE},
};

/* Any index picks one of the outputs that the backend has. */
static uint64_t expect_output(finder *f, const scene *s, const batch *b, size_t index)
{
    npr_request request = outputs[index % (LENGTH(outputs) - !on_a_device())];
    request.distances = has_distances(b->kind) && request.output != NPR_OUTPUT_COUNT;
    return request.output == NPR_OUTPUT_DEVICE ? expect_batch_on_device(f, s, b, request)
                                               : expect_batch(f, s, b, request);
}

/* Each kind gets another output in each world. */
static void expect_every_kind(int world, uint32_t entities, uint32_t queries)
{
    scene s = scene_in_plain_world(world, entities);
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, &s);
    for (int kind = FIRST_KIND; kind <= LAST_KIND && scene_takes(&s, kind); kind++) {
        batch b = plain_batch(&s, kind, queries, kind);
        b.exclude_self = true;
        ck_assert_uint_gt(expect_output(&f, &s, &b, world + kind), queries / 4);
        batch_free(&b);
    }
    finder_close(&f);
    scene_free(&s);
}

/* From 4,096 on, the library answers them in spatial order. */
START_TEST(many_queries_keep_their_own_lists)
{
    expect_every_kind(_i, 20, 4100);
}
END_TEST

START_TEST(a_deep_tree_answers)
{
    expect_every_kind(_i, 5000, 12);
}
END_TEST

START_TEST(a_deep_tree_answers_many_queries)
{
    expect_every_kind(_i, 5000, 4100);
}
END_TEST

/* On a device, several workers share each of these. */
START_TEST(a_few_queries_find_nearly_everything)
{
    scene s = scene_cloud(SPHERES_3D, 2000, 1);
    finder f = finder_open();
    finder_update(&f, f.set, &s);
    batch b = plain_batch(&s, _i ? NPR_QUERY_NEAREST : NPR_QUERY_SPHERE, 3, 1);
    if (_i) b.k = 1100;
    for (uint32_t i = 0; i < b.count; i++) b.items[i].limit = 12;
    for (size_t k = 0; k < LENGTH(outputs); k++)
        ck_assert_uint_gt(expect_output(&f, &s, &b, k), 3000);
    batch_free(&b);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(sets_and_batches_may_be_empty)
{
    static const uint32_t counts[][2] = {{0, 0}, {0, 5}, {1, 5}, {60, 0}, {60, 5}, {0, 5}};
    finder f = finder_open();
    for (size_t k = 0; k < LENGTH(counts); k++) {
        scene s = scene_in_plain_world(_i, counts[k][0]);
        finder_update(&f, f.set, &s);
        for (int kind = FIRST_KIND; kind <= LAST_KIND && scene_takes(&s, kind); kind++) {
            batch b = plain_batch(&s, kind, counts[k][1], 1);
            for (size_t n = 0; n < LENGTH(outputs); n++) expect_output(&f, &s, &b, n);
            if (!on_a_device()) expect_single_queries(&f, &s, &b);
            batch_free(&b);
        }
        scene_free(&s);
    }
    finder_close(&f);
}
END_TEST

START_TEST(a_set_that_was_never_updated_has_no_answers)
{
    scene s = scene_pile(SPHERES_3D, 0);
    batch b = plain_batch(&s, NPR_QUERY_NEAREST, 3, 1);
    finder f = finder_open();
    ck_assert_uint_eq(expect_batch(&f, &s, &b, all_about(&b)), 0);
    finder_close(&f);
    batch_free(&b);
    scene_free(&s);
}
END_TEST

START_TEST(a_small_buffer_learns_the_need)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    batch b = plain_batch(&s, _i, 20, 1);
    finder f = finder_open();
    finder_update(&f, f.set, &s);
    const uint64_t need = expect_batch(&f, &s, &b, ANY_ORDER);
    const npr_request request = {.output = NPR_OUTPUT_BUFFER,
                                 .capacity = need - 1,
                                 .buffer = zeroed_array(need - 1, sizeof(npr_pair))};
    expect_status(f.context, finder_run_batch(&f, &s, &b, request), NPR_ERROR_CAPACITY);
    ck_assert_uint_eq(f.result.count, need);
    free(request.buffer);
    finder_close(&f);
    batch_free(&b);
    scene_free(&s);
}
END_TEST

START_TEST(two_batches_of_one_set_are_in_flight)
{
    scene s = scene_cloud(SPHERES_3D, 300, 1);
    batch rays = plain_batch(&s, NPR_QUERY_RAY, 50, 1);
    batch points = plain_batch(&s, NPR_QUERY_NEAREST, 70, 2);
    finder first = finder_open(), second = first;
    expect_status(first.context, npr_search_create(first.context, &second.search), NPR_OK);
    finder_update(&first, first.set, &s);
    expect_status(first.context, finder_submit_batch(&first, &s, &rays, all_about(&rays)), NPR_OK);
    expect_status(first.context, finder_submit_batch(&second, &s, &points, SORTED), NPR_OK);

    npr_status status = NPR_PENDING;
    while (status == NPR_PENDING) status = npr_search_poll(second.search, &second.result);
    expect_status(first.context, status, NPR_OK);
    expect_status(first.context, finder_wait(&first), NPR_OK);
    expect_answers(&s, &rays, all_about(&rays), &first.result);
    expect_answers(&s, &points, SORTED, &second.result);
    npr_search_destroy(second.search);
    finder_close(&first);
    batch_free(&rays);
    batch_free(&points);
    scene_free(&s);
}
END_TEST

START_TEST(a_query_tests_few_entities)
{
    scene s = scene_cloud(SPHERES_3D, 20000, 1);
    finder f = finder_with_method(NPR_METHOD_TREE);
    finder_update(&f, f.set, &s);
    for (int kind = FIRST_KIND; kind <= LAST_KIND; kind++) {
        batch b = plain_batch(&s, kind, 100, 1);
        const npr_request request = {.output = NPR_OUTPUT_COUNT};
        expect_status(f.context, finder_run_batch(&f, &s, &b, request), NPR_OK);
        ck_assert_uint_ge(f.result.tests, f.result.count);
        ck_assert_uint_lt(f.result.tests, b.count * s.count / 20);
        batch_free(&b);
    }
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_batch_survives_each_failed_allocation)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    batch b = plain_batch(&s, NPR_QUERY_NEAREST, 20, 1);
    npr_context *context = open_context(counted_options());
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        finder f = finder_open_on(context, (npr_set_options){0});
        finder_update(&f, f.set, &s);
        allocations.failing_call = allocations.calls + ++call;
        failed = failure_was_reported(context, finder_run_batch(&f, &s, &b, all_about(&b)));
        expect_batch(&f, &s, &b, all_about(&b));
        finder_close(&f);
    }
    ck_assert_uint_gt(call, on_a_device() ? 1 : 2); /* A device holds the other buffers. */
    destroy_without_leaks(context);
    batch_free(&b);
    scene_free(&s);
}
END_TEST

/* The second update learns that the set is only asked, and makes a tree its index. */
START_TEST(warm_batches_allocate_nothing)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    batch b = plain_batch(&s, NPR_QUERY_NEAREST, 20, 1);
    finder f = finder_open_on(open_context(counted_options()), (npr_set_options){0});
    uint64_t calls = 0;
    for (int frame = 0; frame < 5; frame++) {
        if (frame == 2) calls = allocations.calls;
        finder_update(&f, f.set, &s);
        expect_batch(&f, &s, &b, all_about(&b));
        scene_drift(&s, 0.1, frame);
    }
    ck_assert_uint_eq(allocations.calls, calls);
    destroy_without_leaks(f.context);
    batch_free(&b);
    scene_free(&s);
}
END_TEST

Suite *query_batches_suite(void)
{
    Suite *suite = suite_create("query_batches");
    TCase *small = add_small_group(suite), *medium = add_group(suite, "medium");
    add_for_tree_worlds(small, sets_and_batches_may_be_empty, ALL_VARIANTS);
    tcase_add_test(small, a_set_that_was_never_updated_has_no_answers);
    tcase_add_loop_test(small, a_small_buffer_learns_the_need, FIRST_KIND, LAST_KIND + 1);
    tcase_add_test(small, two_batches_of_one_set_are_in_flight);
    add_for_tree_worlds(medium, many_queries_keep_their_own_lists,
                        ONLY(SPHERES_3D) | ONLY(SPHERES_3D_FLOAT64) | ONLY(BOXES_2D_FLOAT64));
    add_for_tree_worlds(medium, a_deep_tree_answers, ALL_VARIANTS);
    tcase_add_loop_test(medium, a_few_queries_find_nearly_everything, 0, 2);
    tcase_add_test(medium, a_query_tests_few_entities);
    tcase_add_test(medium, a_batch_survives_each_failed_allocation);
    tcase_add_test(medium, warm_batches_allocate_nothing);
    add_for_tree_variants(add_group(suite, "slow"), a_deep_tree_answers_many_queries,
                          ONLY(SPHERES_3D));
    return suite;
}
