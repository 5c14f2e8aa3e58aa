#include "device_memory.h"
#include "symbols.h"

#include <nearpairs_cuda.h>

/* As in NVIDIA's cuda.h, which the build does not need. */
typedef unsigned CUresult;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
enum { CUDA_SUCCESS = 0, CUDA_ERROR_OUT_OF_MEMORY = 2 };

#define CUDA_FUNCTIONS(X)                                                                          \
    X(CtxPopCurrent_v2, CUcontext *)                                                               \
    X(CtxPushCurrent_v2, CUcontext)                                                                \
    X(GetErrorName, CUresult, const char **)                                                       \
    X(MemAlloc_v2, CUdeviceptr *, size_t)                                                          \
    X(MemFree_v2, CUdeviceptr)                                                                     \
    X(MemcpyDtoDAsync_v2, CUdeviceptr, CUdeviceptr, size_t, npr_cuda_stream)                       \
    X(MemcpyDtoHAsync_v2, void *, CUdeviceptr, size_t, npr_cuda_stream)                            \
    X(MemcpyHtoDAsync_v2, CUdeviceptr, const void *, size_t, npr_cuda_stream)                      \
    X(MemsetD32Async, CUdeviceptr, unsigned, size_t, npr_cuda_stream)                              \
    X(StreamGetCtx, npr_cuda_stream, CUcontext *)                                                  \
    X(StreamSynchronize, npr_cuda_stream)

#define CUDA_MEMBER(name, ...) CUresult (*(name))(__VA_ARGS__);
#define CUDA_SYMBOL(name, ...) {"cu" #name, (void **)&cuda.name},

static struct {
    CUDA_FUNCTIONS(CUDA_MEMBER)
} cuda;

/* `action` completes "cannot ...". */
static bool check(CUresult error, const char *action, failure *why)
{
    if (error == CUDA_SUCCESS) return true;
    if (error == CUDA_ERROR_OUT_OF_MEMORY)
        return FAIL_WITH(why, STATUS_MEMORY, "cannot %s: out of memory", action);
    const char *name = NULL;
    cuda.GetErrorName(error, &name);
    return FAIL_WITH(why, STATUS_RESOURCE, "cannot %s: %s (%u)", action,
                     name ? name : "a CUDA error", error);
}

/* The driver's calls work in the thread's current CUDA context, so that becomes the stream's. */
static bool open_stream(npr_context *context, void **stream, failure *why)
{
    static const symbol SYMBOLS[] = {CUDA_FUNCTIONS(CUDA_SYMBOL)};
    if (!symbols_load("libcuda.so.1", SYMBOLS, COUNT_OF(SYMBOLS), why)) return false;
    *stream = npr_cuda_context_stream(context);
    CUcontext owner = NULL;
    CUresult error = cuda.StreamGetCtx(*stream, &owner);
    return check(error ? error : cuda.CtxPushCurrent_v2(owner), "enter the CUDA context", why);
}

static void leave_context(void)
{
    cuda.CtxPopCurrent_v2(&(CUcontext){NULL});
}

static bool allocate(void *stream, size_t bytes, void **buffer, failure *why)
{
    (void)stream;
    CUdeviceptr pointer = 0;
    if (!check(cuda.MemAlloc_v2(&pointer, bytes), "make a device buffer", why)) return false;
    *buffer = (void *)(uintptr_t)pointer; /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

/* After a failure, queued work may still use the buffer. */
static void release(void *stream, void *buffer)
{
    cuda.StreamSynchronize(stream);
    cuda.MemFree_v2((uintptr_t)buffer);
}

static bool write_bytes(void *stream, void *buffer, size_t offset, const void *from, size_t bytes,
                        failure *why)
{
    CUresult error = cuda.MemcpyHtoDAsync_v2((uintptr_t)buffer + offset, from, bytes, stream);
    return check(error ? error : cuda.StreamSynchronize(stream), "copy to the device", why);
}

static bool read_bytes(void *stream, const void *buffer, size_t offset, void *to, size_t bytes,
                       failure *why)
{
    CUresult error = cuda.MemcpyDtoHAsync_v2(to, (uintptr_t)buffer + offset, bytes, stream);
    return check(error ? error : cuda.StreamSynchronize(stream), "copy from the device", why);
}

static bool fill(void *stream, void *buffer, size_t bytes, failure *why)
{
    CUresult error = cuda.MemsetD32Async((uintptr_t)buffer, ~0U, bytes / 4, stream);
    return check(error, "fill a device buffer", why);
}

static bool copy(void *stream, void *buffer, size_t offset, size_t bytes, failure *why)
{
    CUdeviceptr start = (uintptr_t)buffer;
    CUresult error = cuda.MemcpyDtoDAsync_v2(start + offset, start, bytes, stream);
    return check(error, "copy a device buffer", why);
}

static bool finish(void *stream, failure *why)
{
    return check(cuda.StreamSynchronize(stream), "finish the device's work", why);
}

static npr_status find_output(npr_search *search, device_output *output)
{
    npr_cuda_output all = {.size = sizeof all};
    npr_status status = npr_cuda_search_output(search, &all);
    *output = (device_output){all.pairs, all.offsets, all.neighbours};
    return status;
}

const device_api CUDA_API = {
    .open = open_stream,
    .close = leave_context,
    .allocate = allocate,
    .release = release,
    .write = write_bytes,
    .read = read_bytes,
    .fill = fill,
    .copy = copy,
    .finish = finish,
    .output = find_output,
};
