/* A caller's allocator: it may fail at any point, gets everything back, and rests once warm. */
#include "suites.h"

START_TEST(creating_a_context_survives_each_failure)
{
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        npr_context_options options = counted_options();
        allocations.failing_call = ++call;
        npr_context *context = NULL;
        npr_status status = npr_context_create(&options, &context);
        failed = failure_was_reported(context, status);
        destroy_without_leaks(context);
    }
    ck_assert_uint_gt(call, 1);
}
END_TEST

static const npr_request requests[] = {
    {.output = NPR_OUTPUT_GROW},
    {.output = NPR_OUTPUT_GROW, .sorted = true},
    {.output = NPR_OUTPUT_CHUNKS, .capacity = 5000, .on_chunk = ignore_chunk},
    {.output = NPR_OUTPUT_CHUNKS, .capacity = 5000, .on_chunk = ignore_chunk, .sorted = true},
    {.lists = NPR_LISTS_FULL, .sorted = true, .shifts = true, .distances = true},
    {.output = NPR_OUTPUT_CHUNKS,
     .capacity = 5000,
     .on_chunk = ignore_chunk,
     .lists = NPR_LISTS_FULL,
     .shifts = true,
     .distances = true},
};

/* Runs a new set and search with the given allocation failing, then again without. */
static bool frame_fails_and_recovers(npr_context *context, const scene *s, npr_request request,
                                     uint64_t call)
{
    finder f = {.context = context};
    allocations.failing_call = allocations.calls + call;
    npr_status status = npr_set_create(context, NULL, &f.set);
    if (status == NPR_OK) status = npr_search_create(context, &f.search);
    if (status == NPR_OK) status = finder_run(&f, s, request);
    bool failed = failure_was_reported(context, status);
    if (f.search) expect_frame(&f, s, SORTED);
    finder_close(&f);
    return failed;
}

START_TEST(a_frame_survives_each_failure)
{
    scene s = scene_block(SPHERES_3D, 400, (float[3]){2, 2, 2}, 1);
    npr_context *context = open_context(counted_options());
    for (size_t k = 0; k < LENGTH(requests); k++) {
        uint64_t call = 1;
        while (frame_fails_and_recovers(context, &s, requests[k], call)) call++;
        ck_assert_uint_gt(call, 2);
    }
    destroy_without_leaks(context);
    scene_free(&s);
}
END_TEST

START_TEST(nothing_is_allocated_once_warm)
{
    scene later[] = {scene_cloud(SPHERES_3D, 3000, 2), scene_cloud(SPHERES_3D, 10, 3),
                     scene_cloud(SPHERES_3D, 3000, 4),
                     scene_block(SPHERES_3D, 2999, (float[3]){1e6f, 9, 9}, 5)};
    for (uint32_t i = 0; i < 3000; i++) scene_resize(&later[2], i, ldexpf(1, -(int)(i % 20)));
    scene densest = scene_block(SPHERES_3D, 3000, (float[3]){8, 8, 8}, 1);
    finder f = finder_open_on(open_context(counted_options()), (npr_set_options){0});
    expect_frame(&f, &densest, SORTED);

    uint64_t calls = allocations.calls, bytes = bytes_held(&f.result);
    for (size_t k = 0; k < LENGTH(later); k++) {
        expect_frame(&f, &later[k], SORTED);
        ck_assert_uint_eq(allocations.calls, calls);
        ck_assert_uint_eq(bytes_held(&f.result), bytes);
        scene_free(&later[k]);
    }
    destroy_without_leaks(f.context); /* With its set and search still open. */
    scene_free(&densest);
}
END_TEST

/* Two searches with filters and a history take turns, one of them with two kinds of request. */
START_TEST(a_warm_frame_loop_allocates_nothing)
{
    npr_context *context = open_context(counted_options());
    finder f[2] = {finder_open_on(context, (npr_set_options){0}),
                   finder_open_on(context, (npr_set_options){0})};
    npr_history *history = NULL;
    expect_status(context, npr_history_create(context, &history), NPR_OK);
    uint64_t calls = 0;
    for (uint32_t frame = 0; frame < 16; frame++) {
        if (frame == 8) calls = allocations.calls;
        scene s = scene_at_frame(SPHERES_3D, frame < 8 ? 1200 : 1000, frame % 4, true);
        s.masks = scene_labels(&s, 4, 1);
        npr_request request = {.history = frame % 4 ? history : NULL, .sorted = frame % 4 == 0};
        expect_status(context, finder_submit(&f[frame % 2], &s, request), NPR_OK);
        if (frame) expect_status(context, finder_wait(&f[1 - frame % 2]), NPR_OK);
        scene_free(&s);
    }
    ck_assert_uint_eq(allocations.calls, calls);
    destroy_without_leaks(context);
}
END_TEST

START_TEST(a_frame_with_a_history_survives_each_failure)
{
    scene s = scene_at_frame(SPHERES_3D, 300, 0, true);
    npr_context *context = open_context(counted_options());
    npr_request request = {0};
    uint64_t call = 1;
    for (bool failed = true; failed; call++) {
        expect_status(context, npr_history_create(context, &request.history), NPR_OK);
        failed = frame_fails_and_recovers(context, &s, request, call);
        finder f = finder_open_on(context, (npr_set_options){0});
        expect_frame(&f, &s, request);
        ck_assert_uint_eq(f.result.began_count, failed ? f.result.count : 0);
        finder_close(&f);
        npr_history_destroy(request.history);
    }
    destroy_without_leaks(context);
    scene_free(&s);
}
END_TEST

/* The frames start a margin, stay within it, and leave it. A wider list that cannot be allocated
 * may be done without, so a failure need not show. */
START_TEST(a_margin_survives_each_failure)
{
    npr_context *context = open_context(counted_options());
    uint64_t call = 0;
    for (bool reached = true; reached;) {
        finder f = finder_open_on(context, (npr_set_options){.margin = 0.2});
        scene s = scene_in_world(PERIODIC + SPHERES_3D_FLOAT64, 100, 1);
        const npr_request request = everything_about(&s);
        allocations.failing_call = allocations.calls + ++call;
        for (int frame = 0; frame < 3; frame++) {
            npr_status status = finder_run(&f, &s, request);
            if (status == NPR_ERROR_MEMORY) status = finder_run(&f, &s, request);
            expect_status(context, status, NPR_OK);
            expect_result(&s, request, &f.result);
            scene_drift(&s, 0.07, 1);
        }
        reached = allocations.calls >= allocations.failing_call;
        allocations.failing_call = 0;
        finder_close(&f);
        scene_free(&s);
    }
    ck_assert_uint_gt(call, 1);
    destroy_without_leaks(context);
}
END_TEST

/* The shapes swing to and fro, so later frames repeat earlier ones. */
START_TEST(warm_lists_under_a_margin_allocate_nothing)
{
    enum { SWING = 8 };
    finder f = finder_open_on(open_context(counted_options()), (npr_set_options){.margin = 0.2});
    scene s = scene_in_world(PERIODIC + SPHERES_3D_FLOAT64, 300, 1);
    uint64_t calls = 0;
    int kept = 0;
    for (int frame = 0; frame < 3 * SWING; frame++) {
        if (frame == 2 * SWING) calls = allocations.calls;
        expect_frame(&f, &s, everything_about(&s));
        kept += calls && f.result.within_margin;
        scene_drift(&s, frame % SWING < SWING / 2 ? 0.06 : -0.06, 1);
    }
    ck_assert_uint_eq(allocations.calls, calls);
    ck_assert(0 < kept && kept < SWING);
    destroy_without_leaks(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(a_set_that_was_never_updated_survives_a_failure)
{
    finder f = finder_open_on(open_context(counted_options()), (npr_set_options){0});
    f.result.size = sizeof f.result;
    allocations.failing_call = allocations.calls + 1;
    ck_assert(failure_was_reported(f.context, npr_search_run(f.search, f.set, NULL, &f.result)));
    expect_status(f.context, npr_search_run(f.search, f.set, NULL, &f.result), NPR_OK);
    destroy_without_leaks(f.context);
}
END_TEST

START_TEST(half_an_allocator_is_refused)
{
    npr_context_options options = counted_options();
    options.allocator.release = NULL;
    npr_context *context = NULL;
    expect_status(context, npr_context_create(&options, &context), NPR_ERROR_ARGUMENT);
    destroy_without_leaks(context);
}
END_TEST

Suite *allocator_suite(void)
{
    Suite *suite = suite_create("allocator");
    TCase *medium = add_group(suite, "medium");
    tcase_add_test(medium, creating_a_context_survives_each_failure);
    tcase_add_test(medium, a_frame_survives_each_failure);
    tcase_add_test(medium, nothing_is_allocated_once_warm);
    tcase_add_test(medium, a_warm_frame_loop_allocates_nothing);
    tcase_add_test(medium, a_frame_with_a_history_survives_each_failure);
    tcase_add_test(medium, a_margin_survives_each_failure);
    tcase_add_test(medium, warm_lists_under_a_margin_allocate_nothing);
    tcase_add_test(medium, a_set_that_was_never_updated_survives_a_failure);
    tcase_add_test(medium, half_an_allocator_is_refused);
    return suite;
}
