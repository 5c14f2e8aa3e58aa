/* The stand-in catches the mistakes that the other tests count on it to catch. */
#define _POSIX_C_SOURCE 200809L

#include "faults.h"

#include <unistd.h>

static CUcontext context;
static CUstream streams[2];
static CUdeviceptr word;
static CUevent event;

static void begin(void)
{
    CU(cuInit(0));
    CU(cuCtxCreate_v2(&context, 0, 0));
    for (int k = 0; k < 2; k++) CU(cuStreamCreate(&streams[k], CU_STREAM_NON_BLOCKING));
    CU(cuMemAlloc_v2(&word, sizeof(uint32_t)));
    CU(cuEventCreate(&event, CU_EVENT_DEFAULT));
    ck_assert_int_eq(stand_in.live_objects, 5);
}

static void end(void)
{
    CU(cuEventDestroy_v2(event));
    CU(cuMemFree_v2(word));
    for (int k = 0; k < 2; k++) CU(cuStreamDestroy_v2(streams[k]));
    CU(cuCtxDestroy_v2(context));
    ck_assert_int_eq(stand_in.live_objects, 0);
}

static uint32_t word_seen_by(CUstream stream)
{
    uint32_t value = 0;
    CU(cuMemcpyDtoHAsync_v2(&value, word, sizeof value, stream));
    return value;
}

START_TEST(a_stream_runs_only_for_what_depends_on_it)
{
    CU(cuMemsetD32Async(word, 7, 1, streams[0]));
    CU(cuEventRecord(event, streams[0]));
    CU(cuMemsetD32Async(word, 8, 1, streams[0]));
    ck_assert_uint_eq(word_seen_by(streams[1]), 0xA5A5A5A5);
    CU(cuStreamWaitEvent(streams[1], event, 0));
    ck_assert_uint_eq(word_seen_by(streams[1]), 7);
}
END_TEST

START_TEST(a_stream_needs_its_own_context)
{
    CUcontext other = NULL;
    CU(cuCtxCreate_v2(&other, 0, 1));
    expect_cuda(cuStreamSynchronize(streams[0]), CUDA_ERROR_INVALID_HANDLE);
    CU(cuCtxDestroy_v2(other));
    CU(cuCtxSetCurrent(NULL));
    expect_cuda(cuStreamSynchronize(streams[0]), CUDA_ERROR_INVALID_CONTEXT);
    CU(cuCtxSetCurrent(context));
}
END_TEST

/* A system call fails where the program itself would crash. */
START_TEST(the_host_cannot_read_device_memory)
{
    int ends[2];
    const void *address = NULL;
    memcpy(&address, &word, sizeof address);
    ck_assert_int_eq(pipe(ends), 0);
    (void)word_seen_by(streams[0]);
    ck_assert_int_eq(write(ends[1], address, 1), -1);
    for (int k = 0; k < 2; k++) close(ends[k]);
}
END_TEST

START_TEST(a_wait_a_poll_or_an_allocation_spoils_a_capture)
{
    CUgraph graph = NULL;
    CU(cuStreamBeginCapture_v2(streams[0], CU_STREAM_CAPTURE_MODE_GLOBAL));
    const CUresult result = _i == 0   ? cuStreamSynchronize(streams[1])
                            : _i == 1 ? cuEventQuery(event)
                                      : cuMemAllocAsync(&(CUdeviceptr){0}, 1, streams[0]);
    expect_cuda(result, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    expect_cuda(cuStreamEndCapture(streams[0], &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
}
END_TEST

Suite *strictness_suite(void)
{
    Suite *suite = suite_create("strictness");
    TCase *small = add_group(suite, "small");
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_test(small, a_stream_runs_only_for_what_depends_on_it);
    tcase_add_test(small, a_stream_needs_its_own_context);
    tcase_add_test(small, the_host_cannot_read_device_memory);
    tcase_add_loop_test(small, a_wait_a_poll_or_an_allocation_spoils_a_capture, 0, 3);
    return suite;
}
