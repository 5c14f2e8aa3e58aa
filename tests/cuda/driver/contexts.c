/* Contexts, and each thread's stack of them. */
#include "driver.h"

enum { DEEPEST_STACK = 16, MOST_CONTEXTS = 1024 };

/* The primary ones come first. */
static struct CUctx_st contexts[MOST_CONTEXTS];
static int context_count = DEVICE_COUNT;

static _Thread_local CUcontext stack[DEEPEST_STACK];
static _Thread_local int depth;

CUcontext current_context(void)
{
    return depth ? stack[depth - 1] : NULL;
}

static CUresult push(CUcontext context)
{
    if (!context) return CUDA_ERROR_INVALID_CONTEXT;
    if (depth == DEEPEST_STACK) die("contexts are pushed and not popped");
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

static CUresult retain(CUcontext *retained, int index, CUdevice device)
{
    if (device < 0 || device >= DEVICE_COUNT) return CUDA_ERROR_INVALID_DEVICE;
    *retained = &contexts[index];
    contexts[index].device = device;
    contexts[index].references++;
    stand_in.live_objects++;
    return CUDA_SUCCESS;
}

/* What the context still holds is not released, so that it counts as a leak. */
static CUresult release(CUcontext context)
{
    if (!context->references) die("a context is released too often");
    stand_in.live_objects--;
    if (--context->references) return CUDA_SUCCESS;
    wait_for_context(context);
    context->sticky_error = CUDA_SUCCESS;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    BEGIN_CALL(ANY_CONTEXT);
    return retain(context, device, device);
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device)
{
    BEGIN_CALL(RELEASES);
    if (device < 0 || device >= DEVICE_COUNT) return CUDA_ERROR_INVALID_DEVICE;
    return release(&contexts[device]);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    (void)flags;
    BEGIN_CALL(ANY_CONTEXT);
    if (context_count == MOST_CONTEXTS) return CUDA_ERROR_OUT_OF_MEMORY;
    CHECK(retain(context, context_count++, device));
    return push(*context);
}

CUresult cuCtxDestroy_v2(CUcontext context)
{
    BEGIN_CALL(RELEASES);
    if (!context) return CUDA_ERROR_INVALID_VALUE;
    if (context == current_context()) depth--;
    return release(context);
}

/* The next four reach only the thread's own state, so they are never made to fail. */
CUresult cuCtxPushCurrent_v2(CUcontext context)
{
    BEGIN_CALL(RELEASES);
    return push(context);
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    BEGIN_CALL(RELEASES);
    *context = current_context();
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context)
{
    BEGIN_CALL(RELEASES);
    if (!depth) return CUDA_ERROR_INVALID_CONTEXT;
    if (context) *context = current_context();
    depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    BEGIN_CALL(RELEASES);
    if (depth) depth--;
    return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    BEGIN_CALL(IN_CONTEXT);
    *device = current_context()->device;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
    BEGIN_CALL(IN_CONTEXT | WAITS);
    wait_for_context(current_context());
    return CUDA_SUCCESS;
}
