/* Fails each OpenCL call in turn. Every time, the answer is right or the error is clear, nothing
 * leaks, and the next frame works or says that the device is lost. */
#include "faults.h"

static const npr_request requests[] = {
    {.output = NPR_OUTPUT_GROW, .sorted = true},
    {.output = NPR_OUTPUT_CHUNKS, .capacity = 1000, .on_chunk = ignore_chunk},
    {.capacity = 400, .sorted = true, .lists = NPR_LISTS_FULL, .shifts = true, .distances = true},
    {.output = NPR_OUTPUT_CHUNKS,
     .capacity = 400,
     .on_chunk = ignore_chunk,
     .lists = NPR_LISTS_HALF,
     .distances = true},
};

static void plan_failure(uint64_t calls_from_now)
{
    layer.failing_call = layer.calls + calls_from_now;
    layer.failed_function = NULL;
}

/* True if the planned failure happened. */
static bool failure_was_handled(const npr_context *context, npr_status status)
{
    layer.failing_call = 0;
    if (!layer.failed_function) expect_status(context, status, NPR_OK);
    if (status != NPR_OK) {
        ck_assert_msg(status == NPR_ERROR_DEVICE || status == NPR_ERROR_DEVICE_LOST ||
                          status == NPR_ERROR_MEMORY,
                      "status %d after %s failed: %.1500s", status, layer.failed_function,
                      npr_message(context));
        ck_assert_str_ne(npr_message(context), "");
    }
    return layer.failed_function != NULL;
}

START_TEST(creating_a_context_survives_each_failure)
{
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        npr_context_options options = context_options();
        npr_context *context = NULL;
        plan_failure(++call);
        npr_status status = npr_context_create(&options, &context);
        failed = failure_was_handled(context, status);
        destroy_releasing_all(context);
    }
    ck_assert_msg(call > 1, "the layer saw no call: is it named in OPENCL_LAYERS?");
}
END_TEST

/* Replaces the context if its device is lost. */
static bool frame_fails_and_recovers(npr_context **context, const scene *s, npr_request request,
                                     uint64_t call)
{
    finder f = {.context = *context};
    plan_failure(call);
    npr_status status = npr_set_create(f.context, NULL, &f.set);
    if (status == NPR_OK) status = npr_search_create(f.context, &f.search);
    if (status == NPR_OK) status = finder_run(&f, s, request);
    bool failed = failure_was_handled(f.context, status);
    if (status == NPR_OK && !request.on_chunk) expect_result(s, request, &f.result);

    if (status == NPR_ERROR_DEVICE_LOST) {
        destroy_releasing_all(*context);
        *context = open_context(context_options());
        return failed;
    }
    if (f.search) expect_frame(&f, s, SORTED);
    finder_close(&f);
    return failed;
}

START_TEST(a_frame_survives_each_failure)
{
    /* Pairs outgrow their room. Lists take so many calls that they get a smaller scene. */
    const uint32_t count = requests[_i].lists ? 20 : 100;
    scene s = scene_block(SPHERES_3D, count, (float[3]){1.5f, 1.5f, 1.5f}, 1);
    npr_context *context = open_context(context_options());
    uint64_t call = 1;
    while (frame_fails_and_recovers(&context, &s, requests[_i], call)) call++;
    ck_assert_uint_gt(call, 10);
    destroy_releasing_all(context);
    scene_free(&s);
}
END_TEST

/* A frame that failed must leave the history as it was. */
START_TEST(a_history_survives_each_failure)
{
    finder f = finder_with_tuning(NULL);
    npr_request request = {0};
    expect_status(f.context, npr_history_create(f.context, &request.history), NPR_OK);
    contacts previous = {0};
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        scene s = scene_at_frame(SPHERES_3D, 100, ++call % 5, true);
        plan_failure(call);
        npr_status status = finder_run(&f, &s, request);
        failed = failure_was_handled(f.context, status);
        if (status != NPR_OK) expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
        expect_events(&previous, &s, &f.result);
        scene_free(&s);
    }
    ck_assert_uint_gt(call, 100);
    free(previous.items);
    destroy_releasing_all(f.context);
}
END_TEST

/* Each failure is tried on a frame within the margin, and on one that leaves it. */
START_TEST(a_margin_survives_each_failure)
{
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){.margin = 0.2});
    scene s = scene_in_world(PERIODIC + SPHERES_3D_FLOAT64, 60, 1);
    expect_frame(&f, &s, WITH_SHIFTS);
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        scene_drift(&s, (++call % 2 ? 1 : -1) * (_i ? 0.3 : 0.05), 1);
        plan_failure(call);
        npr_status status = finder_run(&f, &s, WITH_SHIFTS);
        failed = failure_was_handled(f.context, status);
        if (status != NPR_OK) expect_status(f.context, finder_run(&f, &s, WITH_SHIFTS), NPR_OK);
        expect_result(&s, WITH_SHIFTS, &f.result);
    }
    ck_assert_uint_gt(call, 10);
    ck_assert_int_eq(f.result.within_margin, !_i);
    destroy_releasing_all(f.context);
    scene_free(&s);
}
END_TEST

/* The set is a grid, so each batch also builds a tree. */
START_TEST(a_batch_survives_each_failure)
{
    finder f = finder_with_tuning(NULL);
    scene s = scene_cloud(SPHERES_3D, 40, 1);
    batch b = plain_batch(&s, NPR_QUERY_NEAREST, 10, 1);
    finder_update(&f, f.set, &s);
    expect_batch(&f, &s, &b, all_about(&b));
    uint64_t call = 0;
    for (bool failed = true; failed;) {
        scene_drift(&s, 0.01, ++call);
        finder_update(&f, f.set, &s);
        plan_failure(call);
        npr_status status = finder_run_batch(&f, &s, &b, all_about(&b));
        failed = failure_was_handled(f.context, status);
        if (status == NPR_OK)
            expect_answers(&s, &b, all_about(&b), &f.result);
        else
            expect_batch(&f, &s, &b, all_about(&b));
    }
    ck_assert_uint_gt(call, 10);
    destroy_releasing_all(f.context);
    batch_free(&b);
    scene_free(&s);
}
END_TEST

/* A new context builds its kernels in its first frame, before the calls that every frame makes. */
START_TEST(building_kernels_survives_each_failure)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    for (uint64_t call = 1; call <= 8; call++) {
        npr_context *context = open_context(context_options());
        ck_assert(frame_fails_and_recovers(&context, &s, SORTED, call));
        destroy_releasing_all(context);
    }
    scene_free(&s);
}
END_TEST

START_TEST(warm_frames_create_no_buffer_and_keep_no_object)
{
    scene dense = scene_block(SPHERES_3D, 2000, (float[3]){6, 6, 6}, 1);
    finder f = finder_open_on(open_context(context_options()), (npr_set_options){0});
    expect_frame(&f, &dense, SORTED);
    layer_state warm = layer;
    ck_assert_uint_gt(warm.buffers_created, 0);
    for (uint32_t count = 2000; count > 0; count /= 3) {
        scene s = scene_cloud(SPHERES_3D, count, count);
        expect_frame(&f, &s, SORTED);
        ck_assert_uint_eq(layer.buffers_created, warm.buffers_created);
        ck_assert_int_le(layer.references, warm.references);
        scene_free(&s);
    }
    destroy_releasing_all(f.context);
    scene_free(&dense);
}
END_TEST

Suite *failing_calls_suite(void)
{
    Suite *suite = suite_create("failing_calls");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, creating_a_context_survives_each_failure);
    tcase_add_test(small, building_kernels_survives_each_failure);
    tcase_add_loop_test(small, a_frame_survives_each_failure, 0, LENGTH(requests));
    tcase_add_test(small, a_history_survives_each_failure);
    tcase_add_loop_test(small, a_margin_survives_each_failure, 0, 2);
    tcase_add_test(small, a_batch_survives_each_failure);
    tcase_add_test(small, warm_frames_create_no_buffer_and_keep_no_object);
    return suite;
}
