/* Commands on the stream, and knowing how far it has come. */
#include "gpu.h"

#include "base/system.h"
#include "cuda_runtime.h"
#include "runtime/kernel_table.h"

#define MAX_PARAMETERS 64

bool npr_cuda_check(Gpu *gpu, const char *call, CUresult error)
{
    if (gpu->error == CUDA_SUCCESS && error != CUDA_SUCCESS) {
        gpu->error = error;
        gpu->failed_call = call;
    }
    return gpu->error == CUDA_SUCCESS;
}

bool npr_enter_context(Gpu *gpu)
{
    CUcontext current = NULL;
    if (gpu->entries++ == 0) {
        gpu->callers_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        gpu->cu.cuThreadExchangeStreamCaptureMode(&gpu->callers_mode);
    }
    if (gpu->cu.cuCtxGetCurrent(&current) == CUDA_SUCCESS && current == gpu->context) return false;
    const CUresult error = gpu->cu.cuCtxPushCurrent_v2(gpu->context);
    npr_cuda_check(gpu, "cuCtxPushCurrent", error);
    return error == CUDA_SUCCESS;
}

void npr_leave_context(Gpu *gpu, bool has_entered)
{
    if (has_entered) gpu->cu.cuCtxPopCurrent_v2(&(CUcontext){NULL});
    if (--gpu->entries == 0) gpu->cu.cuThreadExchangeStreamCaptureMode(&gpu->callers_mode);
}

bool npr_cuda_is_capturing(Engine *engine)
{
    Gpu *gpu = engine->device;
    const bool has_entered = npr_enter_context(gpu);
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    gpu->cu.cuStreamIsCapturing(gpu->stream, &status);
    npr_leave_context(gpu, has_entered);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

static double take_time(void *device, const TimedCommand *timed)
{
    Gpu *gpu = device;
    float ms = 0;
    if (timed->times && timed->events[1])
        (void)CUDA_CALL(gpu, cuEventElapsedTime, &ms, timed->events[0], timed->events[1]);
    for (int k = 0; k < 2; k++) {
        if (timed->events[k]) gpu->cu.cuEventDestroy_v2(timed->events[k]);
    }
    return ms;
}

static void mark_time(Gpu *gpu, TimedCommand *timed, int end)
{
    CUevent event = NULL;
    if (!timed || !CUDA_CALL(gpu, cuEventCreate, &event, CU_EVENT_DEFAULT)) return;
    timed->events[end] = event;
    (void)CUDA_CALL(gpu, cuEventRecord, event, gpu->stream);
}

void npr_cuda_launch(const Chain *chain, KernelId kernel, uint32_t groups, const void *arguments)
{
    Gpu *gpu = chain->engine->device;
    const KernelInfo *info = &npr_kernel_table[kernel];
    void *values[MAX_PARAMETERS];
    size_t count = 0;
    for (; info->parameters[count].size; count++)
        values[count] = (char *)arguments + info->parameters[count].offset;
    /* One more follows, which nothing reads: see kernels/platform/kernel.h. */
    values[count] = &groups;

    const bool has_entered = npr_enter_context(gpu);
    TimedCommand *timed = npr_time_command(chain);
    mark_time(gpu, timed, 0);
    (void)CUDA_CALL(gpu, cuLaunchKernel,
                    module_of(gpu, info->program, chain->variant)->kernels[kernel], groups, 1, 1,
                    chain->engine->tuning.group_size, 1, 1, 0, gpu->stream, values, NULL);
    mark_time(gpu, timed, 1);
    npr_leave_context(gpu, has_entered);
}

void npr_cuda_write(const Chain *chain, const Buffer *to, uint64_t offset, uint64_t bytes,
                    const void *from)
{
    Gpu *gpu = chain->engine->device;
    const bool has_entered = npr_enter_context(gpu);
    (void)CUDA_CALL(gpu, cuMemcpyHtoDAsync_v2, pointer_of(to) + offset, from, (size_t)bytes,
                    gpu->stream);
    npr_leave_context(gpu, has_entered);
}

void npr_cuda_read(const Chain *chain, const Buffer *from, uint64_t offset, uint64_t bytes,
                   void *to)
{
    Gpu *gpu = chain->engine->device;
    const bool has_entered = npr_enter_context(gpu);
    TimedCommand *timed = npr_time_command(chain);
    mark_time(gpu, timed, 0);
    (void)CUDA_CALL(gpu, cuMemcpyDtoHAsync_v2, to, pointer_of(from) + offset, (size_t)bytes,
                    gpu->stream);
    mark_time(gpu, timed, 1);
    npr_leave_context(gpu, has_entered);
}

void npr_cuda_copy_to_caller(Engine *engine, const Buffer *from, uint64_t bytes, void *to,
                             uint64_t offset)
{
    Gpu *gpu = engine->device;
    const bool has_entered = npr_enter_context(gpu);
    (void)CUDA_CALL(gpu, cuMemcpyDtoDAsync_v2, (uintptr_t)to + offset, pointer_of(from),
                    (size_t)bytes, gpu->stream);
    npr_leave_context(gpu, has_entered);
}

/* An error that harms the context comes back from every later call, so a lost device keeps its own.
 * A wait would spoil a capture. */
npr_status npr_cuda_end_chain(Engine *engine)
{
    Gpu *gpu = engine->device;
    const CUresult error = gpu->error;
    if (error == CUDA_SUCCESS) return NPR_OK;
    const bool has_entered = npr_enter_context(gpu);
    if (!gpu->is_lost && !npr_cuda_is_capturing(engine)) {
        gpu->is_lost = gpu->cu.cuStreamSynchronize(gpu->stream) != CUDA_SUCCESS;
        npr_collect_times(engine, UINT64_MAX, take_time);
    }
    npr_leave_context(gpu, has_entered);
    if (!gpu->is_lost) gpu->error = CUDA_SUCCESS;
    const char *name = NULL;
    gpu->cu.cuGetErrorName(error, &name);
    npr_explain(message_of(engine), "%s failed with %s (%u)%s", gpu->failed_call,
                name ? name : "a CUDA error", (unsigned)error,
                gpu->is_lost ? ", and the device is lost" : "");
    if (gpu->is_lost) return NPR_ERROR_DEVICE_LOST;
    return error == CUDA_ERROR_OUT_OF_MEMORY ? NPR_ERROR_MEMORY : NPR_ERROR_DEVICE;
}

/* Nothing waits for the commands of a graph, so they get no event. */
npr_status npr_cuda_record(Engine *engine, Event *event)
{
    Gpu *gpu = engine->device;
    if (engine->is_capturing) return npr_cuda_end_chain(engine);
    const bool has_entered = npr_enter_context(gpu);
    CUevent marker = event->handle;
    if (marker || CUDA_CALL(gpu, cuEventCreate, &marker, CU_EVENT_DISABLE_TIMING)) {
        event->handle = marker;
        if (CUDA_CALL(gpu, cuEventRecord, marker, gpu->stream))
            event->commands = ++gpu->timed.commands;
    }
    npr_leave_context(gpu, has_entered);
    return npr_cuda_end_chain(engine);
}

/* A stream that has failed is over too, and its error becomes the chain's. */
static bool is_over(Gpu *gpu, CUevent event)
{
    const CUresult state = gpu->error ? gpu->error : gpu->cu.cuEventQuery(event);
    if (state != CUDA_ERROR_NOT_READY) npr_cuda_check(gpu, "a queued command", state);
    return state != CUDA_ERROR_NOT_READY;
}

/* Running kernels see the count from another stream. A failure only makes the search end later. */
static void send_cancels(Engine *engine)
{
    Gpu *gpu = engine->device;
    const uint32_t cancels = atomic_load(&engine->cancels);
    if (cancels == gpu->cancels_sent) return;
    gpu->cancels_sent = cancels;
    gpu->cu.cuMemsetD32Async(gpu->cancels, cancels, 1, gpu->cancels_stream);
}

static void wait_until_over(Engine *engine, CUevent event)
{
    Gpu *gpu = engine->device;
    for (const double start = npr_now_ms(); !is_over(gpu, event);) {
        send_cancels(engine);
        if (engine->tuning.wait_by_sleeping)
            npr_pause_between_polls(start);
        else
            (void)CUDA_CALL(gpu, cuEventSynchronize, event);
    }
}

npr_status npr_cuda_wait(Engine *engine, const Event *event, bool blocks)
{
    Gpu *gpu = engine->device;
    if (!event->handle) return npr_cuda_end_chain(engine);
    const bool has_entered = npr_enter_context(gpu);
    if (blocks) wait_until_over(engine, event->handle);
    const bool is_pending = !blocks && !is_over(gpu, event->handle);
    if (is_pending)
        send_cancels(engine);
    else if (gpu->error == CUDA_SUCCESS)
        npr_collect_times(engine, event->commands, take_time);
    if (blocks && gpu->retired_count && gpu->cu.cuStreamQuery(gpu->stream) == CUDA_SUCCESS)
        npr_cuda_free_retired(gpu);
    npr_leave_context(gpu, has_entered);
    return is_pending ? NPR_PENDING : npr_cuda_end_chain(engine);
}

void npr_cuda_release_event(Engine *engine, Event *event)
{
    Gpu *gpu = engine->device;
    const bool has_entered = npr_enter_context(gpu);
    if (event->handle) gpu->cu.cuEventDestroy_v2(event->handle);
    npr_leave_context(gpu, has_entered);
    *event = (Event){0};
}

void npr_cuda_drain(Engine *engine)
{
    Gpu *gpu = engine->device;
    const bool has_entered = npr_enter_context(gpu);
    (void)CUDA_CALL(gpu, cuStreamSynchronize, gpu->stream);
    (void)npr_cuda_end_chain(engine);
    npr_collect_times(engine, UINT64_MAX, take_time);
    (void)npr_cuda_end_chain(engine);
    npr_cuda_free_retired(gpu);
    npr_leave_context(gpu, has_entered);
}
