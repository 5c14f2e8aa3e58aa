/* Opening and closing a CUDA device. */
#include "cuda_runtime.h"

#include "cuda_devices.h"
#include "gpu.h"
#include "libraries.h"
#include "runtime/memory.h"

#include <string.h>

#define LANES_PER_MULTIPROCESSOR 128
#define LAST_DEFAULT_STREAM 2 /* After NULL come CU_STREAM_LEGACY and CU_STREAM_PER_THREAD. */

static const Runtime RUNTIME = {
    .allocate = npr_cuda_allocate,
    .release = npr_cuda_release,
    .prepare = npr_cuda_prepare,
    .launch = npr_cuda_launch,
    .write = npr_cuda_write,
    .read = npr_cuda_read,
    .end_chain = npr_cuda_end_chain,
    .record = npr_cuda_record,
    .wait = npr_cuda_wait,
    .release_event = npr_cuda_release_event,
    .drain = npr_cuda_drain,
    .prepare_fully = npr_cuda_prepare,
    .flush = npr_cuda_end_chain,
    .check_buffer = npr_cuda_check_buffer,
    .is_capturing = npr_cuda_is_capturing,
};

static npr_status check_options(Engine *engine, const npr_context_options *options)
{
    if (options->kernels == NPR_KERNELS_CPU)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "CUDA runs only the gpu kernels");
    if (options->build_options && *options->build_options)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.build_options is only for OpenCL");
    return NPR_OK;
}

/* The stream's context, or else the chosen device's primary one. No stream can be waited for yet,
 * so a failure here ends no chain. */
static npr_status find_context(Engine *engine, Gpu *gpu, const char *wanted, void *const *stream)
{
    if (stream && (uintptr_t)*stream > LAST_DEFAULT_STREAM)
        (void)CUDA_CALL(gpu, cuStreamGetCtx, *stream, &gpu->context);
    else if (stream)
        (void)CUDA_CALL(gpu, cuCtxGetCurrent, &gpu->context);
    if (!gpu->context && !gpu->error) {
        TRY(npr_cuda_choose(engine, &gpu->cu, wanted, &gpu->id));
        gpu->retains_context = CUDA_CALL(gpu, cuDevicePrimaryCtxRetain, &gpu->context, gpu->id);
    }
    if (!gpu->error) return NPR_OK;
    const char *name = NULL;
    gpu->cu.cuGetErrorName(gpu->error, &name);
    gpu->context = NULL;
    return FAIL(engine,
                gpu->error == CUDA_ERROR_OUT_OF_MEMORY ? NPR_ERROR_MEMORY : NPR_ERROR_DEVICE,
                "%s failed with %s", gpu->failed_call, name ? name : "a CUDA error");
}

static npr_status choose_tuning(Engine *engine, const Gpu *gpu, const char *overrides)
{
    const uint64_t megahertz =
        (uint64_t)npr_cuda_attribute(&gpu->cu, gpu->id, CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
    Tuning *tuning = &engine->tuning;
    *tuning = npr_default_tuning(PROFILE_GPU);
    tuning->warp_ptx = tuning->wait_by_sleeping = true;
    tuning->launch_tests =
        npr_launch_tests_for(megahertz * LANES_PER_MULTIPROCESSOR * engine->info.compute_units);
    TRY(npr_override_tuning(engine, overrides));
    tuning->zero_copy = false;
    return NPR_OK;
}

static int capability_of(Gpu *gpu)
{
    int major = 0;
    int minor = 0;
    (void)CUDA_CALL(gpu, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                    gpu->id);
    (void)CUDA_CALL(gpu, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                    gpu->id);
    return 10 * major + minor;
}

static npr_status open_in_context(Engine *engine, Gpu *gpu, const npr_context_options *options,
                                  void *const *stream)
{
    if (stream) gpu->stream = *stream;
    if (!stream)
        gpu->owns_stream = CUDA_CALL(gpu, cuStreamCreate, &gpu->stream, CU_STREAM_NON_BLOCKING);
    (void)CUDA_CALL(gpu, cuCtxGetDevice, &gpu->id);
    TRY(npr_cuda_end_chain(engine));
    if (npr_cuda_is_capturing(engine))
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the stream is being captured: create the context before that");
    engine->info = npr_cuda_describe(&gpu->cu, gpu->id);
    gpu->capability = capability_of(gpu);
    const char *problem = engine->info.problem
                              ? engine->info.problem
                              : npr_load_nvrtc(&gpu->cu, gpu->capability, &gpu->nvrtc);
    if (problem)
        return FAIL(engine, NPR_ERROR_UNAVAILABLE, "%s cannot be used: %s", engine->info.name,
                    problem);
    TRY(choose_tuning(engine, gpu, options->tuning));

    if (CUDA_CALL(gpu, cuStreamCreate, &gpu->cancels_stream, CU_STREAM_NON_BLOCKING) &&
        CUDA_CALL(gpu, cuMemAlloc_v2, &gpu->cancels, sizeof(uint32_t)) &&
        CUDA_CALL(gpu, cuMemsetD32Async, gpu->cancels, 0, 1, gpu->cancels_stream))
        (void)CUDA_CALL(gpu, cuStreamSynchronize, gpu->cancels_stream);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    engine->cancels_buffer = (Buffer){.handle = (void *)(uintptr_t)gpu->cancels};
    engine->queue = gpu->stream;
    return npr_cuda_end_chain(engine);
}

npr_status npr_open_cuda(Engine *engine, const npr_context_options *options, void *const *stream)
{
    Driver driver;
    TRY(check_options(engine, options));
    const char *problem = npr_load_driver(&driver);
    if (problem) return FAIL(engine, NPR_ERROR_UNAVAILABLE, "%s", problem);
    Gpu *gpu = npr_allocate(engine, sizeof *gpu);
    if (!gpu) return NPR_ERROR_MEMORY;
    memset(gpu, 0, sizeof *gpu);
    gpu->cu = driver;
    npr_open_cache(&gpu->cache, options, true);
    engine->device = gpu;
    engine->timed = &gpu->timed;
    engine->runtime = &RUNTIME;
    engine->info.backend = NPR_BACKEND_CUDA;
    TRY(find_context(engine, gpu, options->device, stream));
    const bool has_entered = npr_enter_context(gpu);
    const npr_status status = open_in_context(engine, gpu, options, stream);
    npr_leave_context(gpu, has_entered);
    return status;
}

static void release_objects(Gpu *gpu)
{
    for (ProgramKind kind = 0; kind < PROGRAM_KINDS; kind++) {
        for (KernelVariant variant = 0; variant < VARIANT_COUNT; variant++) {
            if (gpu->modules[kind][variant].module)
                gpu->cu.cuModuleUnload(gpu->modules[kind][variant].module);
        }
    }
    if (gpu->cancels_stream) {
        gpu->cu.cuStreamSynchronize(gpu->cancels_stream);
        gpu->cu.cuStreamDestroy_v2(gpu->cancels_stream);
    }
    if (gpu->cancels) gpu->cu.cuMemFree_v2(gpu->cancels);
    if (gpu->owns_stream) gpu->cu.cuStreamDestroy_v2(gpu->stream);
}

void npr_close_cuda(Engine *engine)
{
    Gpu *gpu = engine->device;
    if (gpu->context) {
        const bool has_entered = npr_enter_context(gpu);
        release_objects(gpu);
        npr_leave_context(gpu, has_entered);
    }
    if (gpu->retains_context) gpu->cu.cuDevicePrimaryCtxRelease_v2(gpu->id);
    npr_release(engine, gpu, sizeof *gpu);
    engine->device = engine->queue = engine->timed = NULL;
}
