#include "cancels.h"

npr_status npr_share_cancels(Engine *engine)
{
    Device *device = engine->device;
    cl_int error = CL_SUCCESS;
    device->cancels =
        device->cl.clCreateBuffer(device->context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR,
                                  sizeof engine->cancels_line, engine->cancels_line, &error);
    npr_check(device, "clCreateBuffer", error);
    engine->cancels_buffer = (Buffer){.handle = device->cancels};
    return npr_end_chain(engine);
}

/* The source is the buffer's own memory, so the write cannot undo a later cancel. A failure only
 * makes the search end later. */
void npr_send_cancels(Engine *engine)
{
    Device *device = engine->device;
    const uint32_t cancels = atomic_load(&engine->cancels);
    if (cancels == device->cancels_sent || !engine->info.is_gpu || engine->info.is_integrated)
        return;
    device->cancels_sent = cancels;
    if (!device->cancels_queue)
        device->cancels_queue =
            device->cl.clCreateCommandQueue(device->context, device->id, 0, NULL);
    if (!device->cancels_queue) return;
    device->cl.clEnqueueWriteBuffer(device->cancels_queue, device->cancels, CL_FALSE, 0,
                                    sizeof cancels, engine->cancels_line, 0, NULL, NULL);
    device->cl.clFlush(device->cancels_queue);
}

void npr_release_cancels(Device *device)
{
    if (device->cancels_queue) {
        device->cl.clFinish(device->cancels_queue);
        device->cl.clReleaseCommandQueue(device->cancels_queue);
    }
    if (device->cancels) device->cl.clReleaseMemObject(device->cancels);
}
