/* Fails each call of the driver and NVRTC in turn. Every time, the answer is right or the error is
 * clear, nothing leaks, and the next frame works or says that the device is lost. */
#include "faults.h"

static const struct {
    CUresult error;
    bool is_sticky;
    npr_status status;
} failures[] = {{CUDA_ERROR_UNKNOWN, false, NPR_ERROR_DEVICE},
                {CUDA_ERROR_OUT_OF_MEMORY, false, NPR_ERROR_MEMORY},
                {CUDA_ERROR_ILLEGAL_ADDRESS, true, NPR_ERROR_DEVICE_LOST}};

static const npr_request requests[] = {
    {.sorted = true},
    {.output = NPR_OUTPUT_CHUNKS, .capacity = 100, .on_chunk = ignore_chunk},
    {.capacity = 400, .lists = NPR_LISTS_FULL, .shifts = true, .distances = true},
};

static void plan_failure(int failure, long calls_from_now)
{
    stand_in.calls_until_failure = calls_from_now;
    stand_in.failure = failures[failure].error;
    stand_in.failure_is_sticky = failures[failure].is_sticky;
    stand_in.failed_call = NULL;
}

/* True if the planned failure happened. NVRTC's errors have nothing to do with the device. */
static bool failure_was_handled(int failure, const npr_context *context, npr_status status)
{
    stand_in.calls_until_failure = 0;
    const char *call = stand_in.failed_call;
    if (!call) expect_status(context, status, NPR_OK);
    if (status == NPR_OK) return call != NULL;
    const npr_status expected = strstr(call, "nvrtc") ? NPR_ERROR_DEVICE : failures[failure].status;
    ck_assert_msg(status == expected, "status %d after %s failed: %.1500s", status, call,
                  npr_message(context));
    ck_assert_str_ne(npr_message(context), "");
    return true;
}

START_TEST(creating_a_context_survives_each_failure)
{
    scene s = scene_cloud(SPHERES_3D, 50, 1);
    long call = 0;
    for (bool failed = true; failed;) {
        const npr_context_options options = context_options();
        npr_context *context = NULL;
        plan_failure(_i, ++call);
        const npr_status status = npr_context_create(&options, &context);
        stand_in.calls_until_failure = 0;
        failed = stand_in.failed_call;
        if (!failed) expect_status(context, status, NPR_OK);
        if (status != NPR_OK) ck_assert_str_ne(npr_message(context), "");
        if (status == NPR_OK && !stand_in.failure_is_sticky) {
            finder f = finder_open_on(context, (npr_set_options){0});
            expect_frame(&f, &s, ANY_ORDER);
        }
        destroy_releasing_all(context);
    }
    ck_assert_int_gt(call, 10);
    scene_free(&s);
}
END_TEST

/* The context is new, so its frame compiles and allocates, and its pairs outgrow their room. */
static bool first_frame_fails(int failure, const scene *s, npr_request request, long call)
{
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){0});
    plan_failure(failure, call);
    const npr_status status = finder_run(&f, s, request);
    const bool failed = failure_was_handled(failure, f.context, status);
    if (status == NPR_OK && !request.on_chunk) expect_result(s, request, &f.result);
    if (failed && failures[failure].is_sticky && !strstr(stand_in.failed_call, "nvrtc"))
        expect_error(f.context, finder_run(&f, s, ANY_ORDER), NPR_ERROR_DEVICE_LOST, "lost");
    else
        expect_frame(&f, s, ANY_ORDER);
    destroy_releasing_all(f.context);
    return failed;
}

START_TEST(a_frame_survives_each_failure)
{
    scene s = scene_pile(SPHERES_3D, 30);
    const int failure = _i % (int)LENGTH(failures);
    long call = 1;
    while (first_frame_fails(failure, &s, requests[_i / LENGTH(failures)], call)) call++;
    ck_assert_int_gt(call, 100);
    scene_free(&s);
}
END_TEST

/* A frame that failed must leave the history and the Verlet list as they were. */
START_TEST(a_history_and_a_margin_survive_each_failure)
{
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){.margin = 0.2});
    npr_request request = {0};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    scene s = scene_cloud(SPHERES_3D, 60, 1);
    contacts previous = {0};
    long call = 0;
    for (bool failed = true; failed; call++) {
        scene_drift(&s, (call % 2 ? 1 : -1) * (_i ? 0.3 : 0.05), 1);
        plan_failure(0, call); /* The first frame has none. */
        const npr_status status = finder_run(&f, &s, request);
        failed = failure_was_handled(0, f.context, status) || !call;
        if (status != NPR_OK) expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
        expect_events(&previous, &s, &f.result);
    }
    ck_assert_int_gt(call, 10);
    free(previous.items);
    destroy_releasing_all(f.context);
    scene_free(&s);
}
END_TEST

/* The check of a pointer must not take a lost device for the caller's mistake. */
START_TEST(a_frame_on_the_device_survives_each_failure)
{
    scene s = scene_cloud(SPHERES_3D, 50, 1);
    const size_t bytes = sizeof(float) * s.count * s.width;
    const npr_request request = {.size = sizeof request, .output = NPR_OUTPUT_DEVICE};
    long call = 0;
    for (bool failed = true; failed;) {
        finder f = finder_open_on(open_context(context_options()), (npr_set_options){0});
        expect_frame(&f, &s, ANY_ORDER);
        const uint64_t count = f.result.count;
        CUcontext context = NULL;
        CUdeviceptr rows = 0;
        CU(cuStreamGetCtx(npr_cuda_context_stream(f.context), &context));
        CU(cuCtxSetCurrent(context));
        CU(cuMemAlloc_v2(&rows, bytes));
        CU(cuMemcpyHtoD_v2(rows, s.rows, bytes));
        npr_shapes shapes = scene_shapes(&s);
        shapes.centres[0] = (npr_view){.stride = shapes.centres[0].stride};
        memcpy(&shapes.centres[0].buffer, &rows, sizeof rows);
        shapes.radii = shapes.centres[0];
        shapes.radii.offset = 3 * sizeof(float);

        plan_failure(_i, ++call);
        npr_status status = npr_set_update(f.set, &shapes);
        if (status == NPR_OK) status = npr_search_run(f.search, f.set, &request, &f.result);
        failed = failure_was_handled(_i, f.context, status);
        if (status == NPR_OK) ck_assert_uint_eq(f.result.count, count);
        CU(cuMemFree_v2(rows));
        CU(cuCtxSetCurrent(NULL));
        destroy_releasing_all(f.context);
    }
    ck_assert_int_gt(call, 10);
    scene_free(&s);
}
END_TEST

START_TEST(frames_keep_no_object_and_no_memory_that_they_outgrew)
{
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){0});
    long warm = 0;
    for (uint32_t count = 40; count < 200; count += 30) {
        scene s = scene_pile(SPHERES_3D, count);
        expect_frame(&f, &s, SORTED);
        if (!warm) warm = stand_in.live_objects;
        ck_assert_int_eq(stand_in.live_objects, warm);
        scene_free(&s);
    }
    destroy_releasing_all(f.context);
}
END_TEST

Suite *failing_calls_suite(void)
{
    enum { KINDS = LENGTH(failures) };
    Suite *suite = suite_create("failing_calls");
    TCase *small = add_group(suite, "small");
    tcase_add_loop_test(small, creating_a_context_survives_each_failure, 0, KINDS);
    tcase_add_loop_test(small, a_frame_survives_each_failure, 0, KINDS);
    tcase_add_loop_test(small, a_frame_on_the_device_survives_each_failure, 0, KINDS);
    tcase_add_test(small, frames_keep_no_object_and_no_memory_that_they_outgrew);
    TCase *medium = add_group(suite, "medium");
    tcase_add_loop_test(medium, a_frame_survives_each_failure, KINDS, KINDS * LENGTH(requests));
    tcase_add_loop_test(medium, a_history_and_a_margin_survive_each_failure, 0, 2);
    return suite;
}
