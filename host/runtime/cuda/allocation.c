/* Working memory comes from the stream-ordered allocator, so that it changes size with no wait.
 * Staging is pinned host memory. */
#include "gpu.h"

#include <inttypes.h>

npr_status npr_cuda_allocate(Engine *engine, Buffer *buffer)
{
    Gpu *gpu = engine->device;
    TRY(npr_cuda_end_chain(engine));
    const bool has_entered = npr_enter_context(gpu);
    CUdeviceptr pointer = 0;
    if (buffer->kind == MEMORY_STAGING)
        (void)CUDA_CALL(gpu, cuMemAllocHost_v2, &buffer->host, (size_t)buffer->bytes);
    else if (CUDA_CALL(gpu, cuMemAllocAsync, &pointer, (size_t)buffer->bytes, gpu->stream))
        buffer->handle = (void *)(uintptr_t)pointer; /* NOLINT(performance-no-int-to-ptr) */
    npr_leave_context(gpu, has_entered);
    return npr_cuda_end_chain(engine);
}

/* Freeing pinned memory waits for the device, which a submit or a poll must not do, so that is left
 * to a call that waits anyway. An error here harms no result, and a lost device is reported by the
 * next call. */
void npr_cuda_release(Engine *engine, Buffer *buffer)
{
    Gpu *gpu = engine->device;
    if (buffer->kind == MEMORY_STAGING) {
        if (gpu->retired_count == MAX_RETIRED) npr_cuda_drain(engine);
        gpu->retired[gpu->retired_count++] = buffer->host;
        return;
    }
    const bool has_entered = npr_enter_context(gpu);
    gpu->cu.cuMemFreeAsync(pointer_of(buffer), gpu->stream);
    npr_leave_context(gpu, has_entered);
}

void npr_cuda_free_retired(Gpu *gpu)
{
    while (gpu->retired_count) gpu->cu.cuMemFreeHost(gpu->retired[--gpu->retired_count]);
}

/* NULL if the GPU can read this byte, or if the chain fails. */
static const char *fault_of(Gpu *gpu, CUdeviceptr byte)
{
    unsigned type = 0;
    unsigned is_managed = 0;
    int device = gpu->id;
    const CUresult error =
        gpu->cu.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, byte);
    if (error == CUDA_ERROR_INVALID_VALUE) return "is not in memory that CUDA knows";
    if (npr_cuda_check(gpu, "cuPointerGetAttribute", error) && type == CU_MEMORYTYPE_DEVICE)
        (void)CUDA_CALL(gpu, cuPointerGetAttribute, &device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                        byte);
    if (device == gpu->id) return NULL;
    (void)CUDA_CALL(gpu, cuPointerGetAttribute, &is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, byte);
    return is_managed ? NULL : "is on another GPU than the context's";
}

/* A kernel that read a stray address would ruin the caller's whole CUDA context. An array may span
 * several mappings, so only its two ends can be checked. */
npr_status npr_cuda_check_buffer(Engine *engine, void *handle, Extent extent)
{
    Gpu *gpu = engine->device;
    const CUdeviceptr pointer = (uintptr_t)handle;
    if (pointer % extent.alignment) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "a device pointer is not a multiple of %" PRIu64 " bytes", extent.alignment);
    }
    const bool has_entered = npr_enter_context(gpu);
    const char *of_first = fault_of(gpu, pointer + extent.begin);
    const char *of_last = of_first ? NULL : fault_of(gpu, pointer + extent.end - 1);
    npr_leave_context(gpu, has_entered);
    TRY(npr_cuda_end_chain(engine));
    if (!of_first && !of_last) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "the %s value of a view's buffer %s",
                of_first ? "first" : "last", of_first ? of_first : of_last);
}
