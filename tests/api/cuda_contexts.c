/* Choosing a CUDA device, and working in the caller's CUDA context and on its stream. */
#include "on_device.h"
#include "with_cuda.h"

#include <stdio.h>

static npr_device_info device_at(uint32_t index)
{
    npr_device_info info = {.size = sizeof info};
    ck_assert_int_eq(npr_cuda_device_describe(index, &info), NPR_OK);
    return info;
}

static npr_context *open_on(CUstream stream)
{
    npr_context *context = NULL;
    const npr_status status = npr_cuda_context_create(stream, NULL, &context);
    expect_status(context, status, NPR_OK);
    ck_assert_ptr_eq(npr_cuda_context_stream(context), stream);
    return context;
}

static CUdevice cuda_device_of(const npr_context *context)
{
    CUdevice id = -1;
    enter(context);
    CU(cuCtxGetDevice, &id);
    leave();
    return id;
}

START_TEST(each_listed_device_can_be_chosen)
{
    const uint32_t count = npr_cuda_device_count();
    ck_assert_uint_gt(count, 0);
    npr_context_options options = context_options();
    char index[16];
    options.device = index;
    for (uint32_t k = 0; k < count; k++) {
        const npr_device_info info = device_at(k);
        ck_assert(info.backend == NPR_BACKEND_CUDA && info.is_gpu && info.memory_bytes);
        ck_assert(!info.problem && info.is_default == (k == 0));
        snprintf(index, sizeof index, "%u", (unsigned)k);
        npr_context *context = open_context(options);
        ck_assert_int_eq(cuda_device_of(context), k);
        npr_context_destroy(context);
    }
    ck_assert_int_eq(
        npr_cuda_device_describe(count, &(npr_device_info){.size = sizeof(npr_device_info)}),
        NPR_ERROR_UNAVAILABLE);
}
END_TEST

START_TEST(only_a_request_selects_cuda)
{
    npr_context *context = open_context((npr_context_options){.size = sizeof(npr_context_options)});
    npr_device_info info = {.size = sizeof info};
    expect_status(context, npr_context_describe(context, &info), NPR_OK);
    ck_assert_int_ne(info.backend, NPR_BACKEND_CUDA);
    npr_context_destroy(context);
}
END_TEST

static void expect_refusal(npr_context_options options, bool has_stream, npr_status expected,
                           const char *words)
{
    npr_context *context = NULL;
    options.size = sizeof options;
    if (!has_stream) options.backend = NPR_BACKEND_CUDA;
    const npr_status status = has_stream ? npr_cuda_context_create(NULL, &options, &context)
                                         : npr_context_create(&options, &context);
    expect_error(context, status, expected, words);
    ck_assert_ptr_null(npr_cuda_context_stream(context));
    npr_context_destroy(context);
}

START_TEST(options_that_do_not_suit_cuda_are_refused)
{
    typedef npr_context_options options;
    expect_refusal((options){.device = "no such"}, false, NPR_ERROR_UNAVAILABLE, "no such");
    expect_refusal((options){.kernels = NPR_KERNELS_CPU}, false, NPR_ERROR_ARGUMENT, "gpu kernels");
    expect_refusal((options){.build_options = "-w"}, false, NPR_ERROR_ARGUMENT, "build_options");
    expect_refusal((options){.device = "0"}, true, NPR_ERROR_ARGUMENT, "options.device");
    expect_refusal((options){.backend = NPR_BACKEND_OPENCL}, true, NPR_ERROR_ARGUMENT, "backend");
    expect_refusal((options){.backend = NPR_BACKEND_CPU}, true, NPR_ERROR_ARGUMENT, "C path");
}
END_TEST

/* The stream is in a context of the caller's own. Meanwhile the thread has none, that one, or
 * another. */
START_TEST(the_threads_cuda_context_is_left_as_it_was)
{
    CUcontext current[3] = {NULL};
    CUstream stream = NULL;
    CU(cuCtxCreate_v2, &current[1], 0, 0);
    CU(cuStreamCreate, &stream, CU_STREAM_DEFAULT);
    leave();
    CU(cuDevicePrimaryCtxRetain, &current[2], 0);
    CU(cuCtxSetCurrent, current[_i]);

    scene s = scene_cloud(SPHERES_3D, 300, 1);
    finder f = finder_open_on(open_on(stream), (npr_set_options){0});
    ck_assert_ptr_eq(current_cuda_context(), current[_i]);
    expect_frame(&f, &s, SORTED);
    expect_frame_on_device(&f, &s, SORTED, NULL);
    ck_assert_ptr_eq(current_cuda_context(), current[_i]);
    npr_context_destroy(f.context);
    ck_assert_ptr_eq(current_cuda_context(), current[_i]);

    CU(cuCtxSetCurrent, current[1]);
    CU(cuStreamDestroy_v2, stream);
    CU(cuCtxDestroy_v2, current[1]);
    ck_assert_ptr_null(current_cuda_context());
    CU(cuDevicePrimaryCtxRelease_v2, 0);
    scene_free(&s);
}
END_TEST

/* `_i` is the handle: NULL, or that of the legacy or the per-thread stream. */
START_TEST(a_default_stream_is_that_of_the_threads_context_or_else_of_device_0)
{
    scene s = scene_cloud(SPHERES_3D, 300, 1);
    const CUdevice last = (CUdevice)npr_cuda_device_count() - 1;
    for (int has_context = 0; has_context < 2; has_context++) {
        const CUdevice id = has_context ? last : 0;
        CUcontext primary = NULL;
        CU(cuDevicePrimaryCtxRetain, &primary, id);
        CU(cuCtxSetCurrent, has_context ? primary : NULL);
        finder f = finder_open_on(open_on(address_of(_i)), (npr_set_options){0});
        CU(cuCtxSetCurrent, NULL);
        expect_frame(&f, &s, ANY_ORDER);
        ck_assert_ptr_null(current_cuda_context());
        CU(cuCtxSetCurrent, primary);
        expect_frame_on_device(&f, &s, ANY_ORDER, NULL);
        CU(cuCtxSetCurrent, NULL);
        npr_context_destroy(f.context);
        CU(cuDevicePrimaryCtxRelease_v2, id);
    }
    scene_free(&s);
}
END_TEST

/* While the stream is held, the caller queues a copy of the shapes, the frame, the shapes'
 * destruction and a copy of the pairs. */
START_TEST(a_frame_takes_its_place_among_the_callers_commands)
{
    scene s = scene_cloud(SPHERES_3D, 400, 1), stale = scene_cloud(SPHERES_3D, 400, 2);
    const npr_request request = {
        .size = sizeof request, .output = NPR_OUTPUT_DEVICE, .capacity = 3000, .sorted = true};
    const size_t row_bytes = sizeof(float) * s.count * s.width;
    finder f = finder_open();
    expect_frame_on_device(&f, &stale, request, NULL);
    npr_shapes shapes;
    void *buffers[] = {upload(f.context, &s, &shapes), upload(f.context, &stale, &shapes)};
    const CUdeviceptr from = (uintptr_t)buffers[0] + shapes.centres[0].offset;
    const CUdeviceptr rows = (uintptr_t)buffers[1] + shapes.centres[0].offset;
    CUstream stream = enter(f.context);
    void *pairs = NULL;
    CU(cuMemAllocHost_v2, &pairs, request.capacity * sizeof(npr_pair));

    device()->hold(f.context);
    CU(cuMemcpyDtoDAsync_v2, rows, from, row_bytes, stream);
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    CU(cuMemsetD32Async, rows, UINT32_MAX, row_bytes / sizeof(float), stream);
    expect_status(f.context, npr_search_submit(f.search, f.set, &request), NPR_OK);
    const device_output output = output_of(&f);
    CU(cuMemcpyDtoHAsync_v2, pairs, (uintptr_t)output.pairs, request.capacity * sizeof(npr_pair),
       stream);
    device()->let_go();

    expect_pairs(&s, pairs, summary_in(&output).written, true);
    CU(cuMemFreeHost, pairs);
    leave();
    for (size_t k = 0; k < LENGTH(buffers); k++) device()->release(f.context, buffers[k]);
    finder_close(&f);
    scene_free(&s);
    scene_free(&stale);
}
END_TEST

Suite *cuda_contexts_suite(void)
{
    Suite *suite = suite_create("cuda_contexts");
    if (!on_cuda()) return suite;
    TCase *small = add_stream_group(suite);
    tcase_add_test(small, each_listed_device_can_be_chosen);
    tcase_add_test(small, only_a_request_selects_cuda);
    tcase_add_test(small, options_that_do_not_suit_cuda_are_refused);
    tcase_add_loop_test(small, the_threads_cuda_context_is_left_as_it_was, 0, 3);
    tcase_add_loop_test(small, a_default_stream_is_that_of_the_threads_context_or_else_of_device_0,
                        0, 3);
    tcase_add_test(small, a_frame_takes_its_place_among_the_callers_commands);
    return suite;
}
