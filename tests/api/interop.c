/* The caller's queue, events and buffers, and the calls of one API on a context of another. */
#include "on_device.h"
#include "with_opencl.h"

START_TEST(a_frame_stays_on_the_callers_queue)
{
    cl_command_queue queue = another_queue(shared_context());
    npr_context_options options = context_options();
    options.device = NULL;
    npr_context *context = NULL;
    expect_status(context, npr_cl_context_create(queue, &options, &context), NPR_OK);
    ck_assert_ptr_eq(npr_cl_queue(context), queue);

    scene s = scene_cloud(_i, 777, 1);
    npr_shapes shapes;
    cl_mem rows = upload(context, &s, &shapes);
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

/* The buffer holds a NaN until the first event is set, and again after the second. */
START_TEST(an_update_takes_its_place_between_two_events)
{
    scene s = scene_cloud(SPHERES_3D, 400, 1);
    finder f = finder_open();
    npr_shapes shapes;
    cl_mem rows = upload(f.context, &s, &shapes);
    const size_t offset = shapes.centres[0].offset;
    device()->write(f.context, rows, offset, &(float){NAN}, sizeof(float));
    cl_event written = clCreateUserEvent(context_of(npr_cl_queue(f.context)), NULL), read = NULL;
    expect_status(f.context, npr_cl_set_update(f.set, &shapes, 1, &written, &read), NPR_OK);
    device()->write(f.context, rows, offset, s.rows, sizeof(float));
    ck_assert_int_eq(clSetUserEventStatus(written, CL_COMPLETE), CL_SUCCESS);
    ck_assert_int_eq(clWaitForEvents(1, &read), CL_SUCCESS);
    device()->write(f.context, rows, offset, &(float){NAN}, sizeof(float));
    f.result.size = sizeof f.result;
    expect_status(f.context, npr_search_run(f.search, f.set, NULL, &f.result), NPR_OK);
    expect_result(&s, ANY_ORDER, &f.result);
    clReleaseEvent(written);
    clReleaseEvent(read);
    clReleaseMemObject(rows);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(a_view_past_its_buffer_is_refused)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    finder f = finder_open();
    npr_shapes shapes;
    cl_mem rows = upload(f.context, &s, &shapes);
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
    ck_assert_ptr_null(npr_cuda_context_stream(f.context));
    expect_status(f.context, finder_run(&f, &s, (npr_request){.output = NPR_OUTPUT_DEVICE}),
                  NPR_ERROR_ARGUMENT);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(the_calls_of_the_other_api_are_refused)
{
    scene s = scene_cloud(SPHERES_3D, 100, 1);
    const npr_shapes shapes = scene_shapes(&s);
    const npr_request request = {.output = NPR_OUTPUT_DEVICE};
    finder f = finder_open();
    expect_status(f.context, finder_run(&f, &s, request), NPR_OK);
    const device_api *other = on_cuda() ? &opencl_api : &cuda_api;
    expect_error(f.context, other->find_output(f.search, &(device_output){0}), NPR_ERROR_ARGUMENT,
                 on_cuda() ? "not on OpenCL" : "not on CUDA");
    ck_assert_int_eq(npr_cl_queue(f.context) != NULL, on_opencl());
    ck_assert_int_eq(npr_cuda_context_stream(f.context) != NULL, on_cuda());
    if (on_cuda()) {
        expect_error(f.context, npr_cl_set_update(f.set, &shapes, 0, NULL, NULL),
                     NPR_ERROR_ARGUMENT, "CUDA takes no events");
    }
    expect_output_on_device(&f, &s, request, NULL);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

Suite *interop_suite(void)
{
    Suite *suite = suite_create("interop");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, on_a_device() ? the_calls_of_the_other_api_are_refused
                                        : the_c_path_has_no_queue_and_no_device_output);
    if (!on_opencl()) return suite;
    add_for_each_variant(small, a_frame_stays_on_the_callers_queue);
    tcase_add_test(small, a_view_past_its_buffer_is_refused);
    tcase_add_test(add_group(suite, "medium"), an_update_takes_its_place_between_two_events);
    return suite;
}
