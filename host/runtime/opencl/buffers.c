/* Working memory is the device's own or, with `zero_copy`, the caller's allocator's. Staging is
 * pinned by the driver and stays mapped. Nothing here waits for the queue, short of MAX_RETIRED. */
#include "buffers.h"

#include "events.h"
#include "runtime/memory.h"

#include <inttypes.h>
#include <string.h>

static bool is_in_host_memory(const Engine *engine, const Buffer *buffer)
{
    return buffer->kind == MEMORY_WORKING && engine->tuning.zero_copy;
}

npr_status npr_allocate_on_device(Engine *engine, Buffer *buffer)
{
    Device *device = engine->device;
    TRY(npr_end_chain(engine));
    cl_mem_flags flags = buffer->kind == MEMORY_STAGING ? CL_MEM_ALLOC_HOST_PTR : 0;
    if (is_in_host_memory(engine, buffer)) {
        flags = CL_MEM_USE_HOST_PTR;
        buffer->host = npr_allocate(engine, buffer->bytes);
        if (!buffer->host) return NPR_ERROR_MEMORY;
    }
    cl_int error = CL_SUCCESS;
    size_t bytes = (size_t)buffer->bytes;
    buffer->handle = device->cl.clCreateBuffer(device->context, CL_MEM_READ_WRITE | flags, bytes,
                                               buffer->host, &error);
    if (npr_check(device, "clCreateBuffer", error) && buffer->kind == MEMORY_STAGING) {
        buffer->host = device->cl.clEnqueueMapBuffer(device->queue, buffer->handle, CL_FALSE,
                                                     CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL,
                                                     NULL, &error);
        npr_check(device, "clEnqueueMapBuffer", error);
    }
    if (error != CL_SUCCESS && buffer->handle) device->cl.clReleaseMemObject(buffer->handle);
    if (error != CL_SUCCESS && is_in_host_memory(engine, buffer))
        npr_release(engine, buffer->host, buffer->bytes);
    return npr_end_chain(engine);
}

/* The driver keeps its own memory for as long as commands use it. Ours waits for the next event. An
 * error here harms no result, and a lost device is reported by the next call. */
void npr_release_on_device(Engine *engine, Buffer *buffer)
{
    Device *device = engine->device;
    if (buffer->kind == MEMORY_STAGING) {
        (void)CALL(device, clEnqueueUnmapMemObject, device->queue, buffer->handle, buffer->host, 0,
                   NULL, NULL);
        (void)npr_end_chain(engine);
    }
    device->cl.clReleaseMemObject(buffer->handle);
    if (!is_in_host_memory(engine, buffer)) return;
    if (device->retired_count == MAX_RETIRED) npr_drain(engine);
    device->retired[device->retired_count++] =
        (Retired){buffer->host, buffer->bytes, ++device->timed.commands};
}

void npr_free_retired(Engine *engine, uint64_t commands)
{
    Device *device = engine->device;
    uint32_t freed = 0;
    for (; freed < device->retired_count && device->retired[freed].command <= commands; freed++)
        npr_release(engine, device->retired[freed].memory, device->retired[freed].bytes);
    device->retired_count -= freed;
    memmove(device->retired, device->retired + freed, device->retired_count * sizeof(Retired));
}

npr_status npr_check_buffer(Engine *engine, void *handle, Extent extent)
{
    const Device *device = engine->device;
    size_t bytes = 0;
    cl_context context = NULL;
    device->cl.clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    device->cl.clGetMemObjectInfo(handle, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    if (context != device->context) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "a buffer is not of the queue's OpenCL context");
    }
    if (extent.end <= bytes) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "a view reaches byte %" PRIu64 " of a buffer of %zu",
                extent.end, bytes);
}
