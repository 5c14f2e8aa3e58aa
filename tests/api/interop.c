/* Shapes from the caller's buffer, and pairs left on the device. */
#include "on_device.h"

START_TEST(a_frame_stays_on_the_callers_queue)
{
    cl_command_queue queue = another_queue();
    npr_context_options options = context_options();
    options.device = NULL;
    npr_context *context = NULL;
    expect_status(context, npr_cl_context_create(queue, &options, &context), NPR_OK);
    ck_assert_ptr_eq(npr_cl_queue(context), queue);

    scene s = scene_cloud(_i, 777, 1);
    npr_shapes shapes;
    cl_mem rows = upload(queue, &s, &shapes);
    finder f = finder_open_on(context, (npr_set_options){0});
    npr_request request = {.size = sizeof request, .output = NPR_OUTPUT_DEVICE, .sorted = true};
    npr_result result = {.size = sizeof result};
    expect_status(context, npr_set_update(f.set, &shapes), NPR_OK);
    expect_status(context, npr_search_run(f.search, f.set, &request, &result), NPR_OK);
    ck_assert_uint_eq(result.staging_bytes, 0);

    npr_pair *pairs = calloc(result.count, sizeof *pairs);
    npr_cl_output output = {.size = sizeof output};
    expect_status(context, npr_cl_search_output(f.search, &output), NPR_OK);
    clEnqueueReadBuffer(queue, output.pairs, CL_TRUE, 0, result.count * sizeof *pairs, pairs, 0,
                        NULL, NULL);
    expect_pairs(&s, pairs, result.count, true);
    expect_frame(&f, &s, ANY_ORDER);
    expect_status(context, npr_cl_search_output(f.search, &output), NPR_ERROR_ARGUMENT);

    free(pairs);
    npr_context_destroy(context);
    clReleaseMemObject(rows);
    ck_assert_int_eq(clReleaseCommandQueue(queue), CL_SUCCESS);
    scene_free(&s);
}
END_TEST

START_TEST(a_view_past_its_buffer_is_refused)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    finder f = finder_open();
    npr_shapes shapes;
    cl_mem rows = upload(npr_cl_queue(f.context), &s, &shapes);
    shapes.count++;
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(npr_message(f.context), "buffer of 1620"));
    finder_close(&f);
    clReleaseMemObject(rows);
    scene_free(&s);
}
END_TEST

START_TEST(the_c_path_has_no_queue_and_no_device_output)
{
    scene s = scene_cloud(SPHERES_3D, 10, 1);
    finder f = finder_open();
    ck_assert_ptr_null(npr_cl_queue(f.context));
    expect_status(f.context, finder_run(&f, &s, (npr_request){.output = NPR_OUTPUT_DEVICE}),
                  NPR_ERROR_ARGUMENT);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *interop_suite(void)
{
    Suite *suite = suite_create("interop");
    TCase *small = add_group(suite, "small");
    if (on_opencl()) {
        add_for_each_variant(small, a_frame_stays_on_the_callers_queue);
        tcase_add_test(small, a_view_past_its_buffer_is_refused);
    } else {
        tcase_add_test(small, the_c_path_has_no_queue_and_no_device_output);
    }
    return suite;
}
