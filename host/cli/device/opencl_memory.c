#include "device_memory.h"
#include "opencl_calls.h"

static bool open_queue(npr_context *context, void **queue, failure *why)
{
    *queue = npr_cl_queue(context);
    return opencl_load(why);
}

static bool allocate(void *queue, size_t bytes, void **buffer, failure *why)
{
    cl_context context = NULL;
    cl_int error =
        opencl.GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (!error) *buffer = opencl.CreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    return opencl_check(error, "make a device buffer", why);
}

static void release(void *queue, void *buffer)
{
    (void)queue;
    opencl.ReleaseMemObject(buffer);
}

static bool write_bytes(void *queue, void *buffer, size_t offset, const void *from, size_t bytes,
                        failure *why)
{
    cl_int error =
        opencl.EnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, bytes, from, 0, NULL, NULL);
    return opencl_check(error, "copy to the device", why);
}

static bool read_bytes(void *queue, const void *buffer, size_t offset, void *to, size_t bytes,
                       failure *why)
{
    cl_int error =
        opencl.EnqueueReadBuffer(queue, (cl_mem)buffer, CL_TRUE, offset, bytes, to, 0, NULL, NULL);
    return opencl_check(error, "copy from the device", why);
}

static bool fill(void *queue, void *buffer, size_t bytes, failure *why)
{
    static const cl_uint ONES = ~0U;
    cl_int error =
        opencl.EnqueueFillBuffer(queue, buffer, &ONES, sizeof ONES, 0, bytes, 0, NULL, NULL);
    return opencl_check(error, "fill a device buffer", why);
}

static bool copy(void *queue, void *buffer, size_t offset, size_t bytes, failure *why)
{
    cl_int error = opencl.EnqueueCopyBuffer(queue, buffer, buffer, 0, offset, bytes, 0, NULL, NULL);
    return opencl_check(error, "copy a device buffer", why);
}

static bool finish(void *queue, failure *why)
{
    return opencl_check(opencl.Finish(queue), "finish the device's work", why);
}

static npr_status find_output(npr_search *search, device_output *output)
{
    npr_cl_output all = {.size = sizeof all};
    npr_status status = npr_cl_search_output(search, &all);
    *output = (device_output){all.pairs, all.offsets, all.neighbours};
    return status;
}

const device_api OPENCL_API = {
    .open = open_queue,
    .allocate = allocate,
    .release = release,
    .write = write_bytes,
    .read = read_bytes,
    .fill = fill,
    .copy = copy,
    .finish = finish,
    .output = find_output,
};
