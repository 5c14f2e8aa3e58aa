/* An open CUDA device, and the chain of calls on its stream. As in the OpenCL runtime, a chain
 * keeps its first error and skips what follows. */
#ifndef NPR_GPU_H
#define NPR_GPU_H

#include "cuda_api.h"
#include "runtime/kernel_table.h"
#include "runtime/program_cache.h"

#define MAX_RETIRED 64

typedef struct {
    CUmodule module;
    CUfunction kernels[DEVICE_KERNEL_COUNT]; /* NULL for those of other programs. */
} Module;

typedef struct {
    Driver cu;
    Nvrtc nvrtc;
    CUdevice id;
    int capability; /* Such as 90. */
    CUcontext context;
    CUstream stream;
    bool retains_context, owns_stream;
    uint32_t entries; /* Of npr_enter_context, that have not been left. */
    CUstreamCaptureMode callers_mode;
    Module modules[PROGRAM_KINDS][VARIANT_COUNT];
    ProgramCache cache;

    CUdeviceptr cancels;     /* A copy of the engine's count of them, */
    uint32_t cancels_sent;   /* its value, */
    CUstream cancels_stream; /* and the stream that writes it while kernels run. */

    void *retired[MAX_RETIRED]; /* Pinned memory that is released, and that copies may still use. */
    uint32_t retired_count;

    CUresult error;
    const char *failed_call;
    bool is_lost;
    TimedCommands timed;
} Gpu;

/* Keeps the chain's first error. True if there has been none. */
bool npr_cuda_check(Gpu *gpu, const char *call, CUresult error);

/* Calls the driver, unless the chain has failed. The GPU's context must be current. */
#define CUDA_CALL(gpu, function, ...)                                                              \
    ((gpu)->error == CUDA_SUCCESS &&                                                               \
     npr_cuda_check(gpu, #function, (gpu)->cu.function(__VA_ARGS__)))

/* The caller's thread may have any CUDA context, or none, and gets it back. In between, a capture
 * of some other stream forbids no call. Pass the result of the first of these to the second. */
bool npr_enter_context(Gpu *gpu);
void npr_leave_context(Gpu *gpu, bool has_entered);

static inline CUdeviceptr pointer_of(const Buffer *buffer)
{
    return (uintptr_t)buffer->handle;
}

static inline Module *module_of(Gpu *gpu, ProgramKind kind, KernelVariant variant)
{
    return &gpu->modules[kind][kind == PROGRAM_COMMON ? 0 : variant];
}

/* Call it with the context current, once the stream is idle. */
void npr_cuda_free_retired(Gpu *gpu);

/* These are the functions of Runtime, in runtime/runtime.h. First those of stream.c, */
void npr_cuda_launch(const Chain *chain, KernelId kernel, uint32_t groups, const void *arguments);
void npr_cuda_write(const Chain *chain, const Buffer *to, uint64_t offset, uint64_t bytes,
                    const void *from);
void npr_cuda_read(const Chain *chain, const Buffer *from, uint64_t offset, uint64_t bytes,
                   void *to);
npr_status npr_cuda_end_chain(Engine *engine);
npr_status npr_cuda_record(Engine *engine, Event *event);
npr_status npr_cuda_wait(Engine *engine, const Event *event, bool blocks);
void npr_cuda_release_event(Engine *engine, Event *event);
void npr_cuda_drain(Engine *engine);
bool npr_cuda_is_capturing(Engine *engine);

/* then of allocation.c, */
npr_status npr_cuda_allocate(Engine *engine, Buffer *buffer);
void npr_cuda_release(Engine *engine, Buffer *buffer);
npr_status npr_cuda_check_buffer(Engine *engine, void *handle, Extent extent);

/* and of modules.c. */
npr_status npr_cuda_prepare(Engine *engine, ProgramKind kind, KernelVariant variant);

#endif
