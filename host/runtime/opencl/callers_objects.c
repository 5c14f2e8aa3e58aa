#include "callers_objects.h"

#include "device.h"

void npr_copy_to_caller(Engine *engine, const Buffer *from, uint64_t bytes, void *to,
                        uint64_t offset)
{
    Device *device = engine->device;
    (void)CALL(device, clEnqueueCopyBuffer, device->queue, from->handle, to, 0, (size_t)offset,
               (size_t)bytes, 0, NULL, NULL);
}

/* A failure is the caller's mistake, so it stays out of the chain, which would wait for the queue.
 */
npr_status npr_set_callers_arguments(Engine *engine, cl_kernel kernel, cl_uint *first,
                                     const Parameter *parameters, const void *arguments)
{
    const Device *device = engine->device;
    cl_uint number = *first;
    for (; parameters->size; parameters++, number++) {
        const cl_int error = device->cl.clSetKernelArg(
            kernel, number, parameters->size, (const char *)arguments + parameters->offset);
        if (error == CL_SUCCESS) continue;
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "clSetKernelArg failed with %s (%d): the kernel's NPR_INDEX_PARAMETERS must "
                    "begin at argument %u",
                    npr_error_name(error), (int)error, (unsigned)*first);
    }
    *first = number;
    return NPR_OK;
}
