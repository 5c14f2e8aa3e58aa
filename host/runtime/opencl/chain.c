#include "device.h"

#include "runtime/kernel_table.h"

bool npr_check(Device *device, const char *call, cl_int error)
{
    if (device->error == CL_SUCCESS && error != CL_SUCCESS) {
        device->error = error;
        device->failed_call = call;
    }
    return device->error == CL_SUCCESS;
}

double npr_time_of_command(void *given, const TimedCommand *timed)
{
    Device *device = given;
    cl_event event = timed->events[0];
    cl_ulong start = 0;
    cl_ulong end = 0;
    const bool known = event && timed->times &&
                       CALL(device, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START,
                            sizeof start, &start, NULL) &&
                       CALL(device, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END,
                            sizeof end, &end, NULL);
    if (event) device->cl.clReleaseEvent(event);
    return known && end > start ? (double)(end - start) * 1e-6 : 0;
}

/* A buffer's address is its cl_mem, so buffers and values are set alike. */
static bool set_arguments(Device *device, cl_kernel kernel, const Parameter *parameters,
                          const char *arguments)
{
    cl_uint k = 0;
    for (; parameters[k].size; k++) {
        if (!CALL(device, clSetKernelArg, kernel, k, parameters[k].size,
                  arguments + parameters[k].offset))
            return false;
    }
    /* One more follows, which must not be zero: see kernels/platform/kernel.h. */
    return CALL(device, clSetKernelArg, kernel, k, sizeof k, &k);
}

void npr_launch(const Chain *chain, KernelId kernel, uint32_t groups, const void *arguments)
{
    Device *device = chain->engine->device;
    const KernelInfo *info = &npr_kernel_table[kernel];
    cl_kernel object = program_of(device, info->program, chain->variant)->kernels[kernel];
    if (!set_arguments(device, object, info->parameters, arguments)) return;
    size_t group =
        chain->engine->tuning.profile == PROFILE_GPU ? chain->engine->tuning.group_size : 1;
    size_t items = (size_t)groups * group;
    TimedCommand *timed = npr_time_command(chain);
    cl_event event = NULL;
    if (CALL(device, clEnqueueNDRangeKernel, device->queue, object, 1, NULL, &items, &group, 0,
             NULL, timed ? &event : NULL) &&
        timed)
        timed->events[0] = event;
}

void npr_write(const Chain *chain, const Buffer *to, uint64_t offset, uint64_t bytes,
               const void *from)
{
    Device *device = chain->engine->device;
    if (CALL(device, clEnqueueWriteBuffer, device->queue, to->handle, CL_FALSE, (size_t)offset,
             (size_t)bytes, from, 0, NULL, NULL)) {
        (void)CALL(device, clFlush, device->queue);
    }
}

void npr_read(const Chain *chain, const Buffer *from, uint64_t offset, uint64_t bytes, void *to)
{
    Device *device = chain->engine->device;
    TimedCommand *timed = npr_time_command(chain);
    cl_event event = NULL;
    if (CALL(device, clEnqueueReadBuffer, device->queue, from->handle, CL_FALSE, (size_t)offset,
             (size_t)bytes, to, 0, NULL, timed ? &event : NULL) &&
        timed)
        timed->events[0] = event;
}

npr_status npr_flush(Engine *engine)
{
    Device *device = engine->device;
    (void)CALL(device, clFlush, device->queue);
    return npr_end_chain(engine);
}

npr_status npr_end_chain(Engine *engine)
{
    Device *device = engine->device;
    const cl_int error = device->error;
    if (error == CL_SUCCESS) return NPR_OK;
    /* A lost device keeps its error, so nothing more is asked of it. */
    device->is_lost =
        device->is_lost || (device->queue && device->cl.clFinish(device->queue) != CL_SUCCESS);
    npr_collect_times(engine, UINT64_MAX, npr_time_of_command);
    if (!device->is_lost) device->error = CL_SUCCESS;
    npr_explain(message_of(engine), "%s failed with %s (%d)%s", device->failed_call,
                npr_error_name(error), (int)error,
                device->is_lost ? ", and the device is lost" : "");
    if (device->is_lost) return NPR_ERROR_DEVICE_LOST;
    bool is_memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY;
    return is_memory ? NPR_ERROR_MEMORY : NPR_ERROR_DEVICE;
}
