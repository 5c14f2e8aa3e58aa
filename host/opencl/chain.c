#include "device.h"

bool npr_check(Device *device, const char *call, cl_int error)
{
    if (device->error == CL_SUCCESS && error != CL_SUCCESS) {
        device->error = error;
        device->failed_call = call;
    }
    return device->error == CL_SUCCESS;
}

static void collect_times(Device *device)
{
    for (uint32_t k = 0; k < device->timed_count; k++) {
        const Timed *timed = &device->timed[k];
        cl_ulong start = 0;
        cl_ulong end = 0;
        if (timed->work &&
            CALL(device, clGetEventProfilingInfo, timed->event, CL_PROFILING_COMMAND_START,
                 sizeof start, &start, NULL) &&
            CALL(device, clGetEventProfilingInfo, timed->event, CL_PROFILING_COMMAND_END,
                 sizeof end, &end, NULL) &&
            end > start) {
            timed->work->stage_ms[timed->stage] += (double)(end - start) * 1e-6;
        }
        device->cl.clReleaseEvent(timed->event);
    }
    device->timed_count = 0;
}

void npr_wait(Device *device)
{
    if (device->is_busy && CALL(device, clFinish, device->queue)) device->is_busy = false;
    collect_times(device);
}

void npr_forget_times(Device *device, const Workspace *work)
{
    for (uint32_t k = 0; k < device->timed_count; k++) {
        if (device->timed[k].work == work) device->timed[k].work = NULL;
    }
}

/* Where the next command leaves its event, or NULL if stages are not timed. */
static cl_event *begin_command(const Chain *chain)
{
    Device *device = chain->device;
    if (device->timed_count == MAX_TIMED) npr_wait(device);
    device->is_busy = true;
    if (!chain->tuning->stage_times) return NULL;
    device->timed[device->timed_count] = (Timed){NULL, chain->work, chain->stage};
    return &device->timed[device->timed_count].event;
}

void npr_launch(const Chain *chain, int kernel, uint64_t groups, const Argument *arguments)
{
    Device *device = chain->device;
    cl_kernel object = device->programs[chain->work->layout.form].kernels[kernel];
    for (cl_uint k = 0; arguments[k].size; k++) {
        if (!CALL(device, clSetKernelArg, object, k, arguments[k].size, arguments[k].value)) return;
    }
    size_t group = chain->tuning->profile == PROFILE_GPU ? chain->tuning->group_size : 1;
    size_t items = (size_t)groups * group;
    cl_event *event = begin_command(chain);
    if (CALL(device, clEnqueueNDRangeKernel, device->queue, object, 1, NULL, &items, &group, 0,
             NULL, event)) {
        device->timed_count += event != NULL;
    }
}

void npr_write(const Chain *chain, const Buffer *to, size_t offset, size_t bytes, const void *from)
{
    Device *device = chain->device;
    device->is_busy = true;
    if (CALL(device, clEnqueueWriteBuffer, device->queue, to->handle, CL_FALSE, offset, bytes, from,
             0, NULL, NULL)) {
        (void)CALL(device, clFlush, device->queue);
    }
}

void npr_read(const Chain *chain, const Buffer *from, size_t bytes, void *to)
{
    Device *device = chain->device;
    if (CALL(device, clEnqueueReadBuffer, device->queue, from->handle, CL_TRUE, 0, bytes, to, 0,
             NULL, NULL)) {
        device->is_busy = false;
    }
    npr_wait(device);
}

npr_status npr_end_chain(Engine *engine)
{
    Device *device = engine->device;
    const cl_int error = device->error;
    if (error == CL_SUCCESS) return NPR_OK;
    /* A lost device keeps its error, so nothing more is asked of it. */
    device->is_lost =
        device->is_lost || (device->queue && device->cl.clFinish(device->queue) != CL_SUCCESS);
    collect_times(device);
    if (!device->is_lost) device->error = CL_SUCCESS;
    npr_explain(engine, "%s failed with %s (%d)%s", device->failed_call, npr_error_name(error),
                (int)error, device->is_lost ? ", and the device is lost" : "");
    if (device->is_lost) return NPR_ERROR_DEVICE_LOST;
    bool is_memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY;
    return is_memory ? NPR_ERROR_MEMORY : NPR_ERROR_DEVICE;
}
