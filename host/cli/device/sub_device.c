#include "sub_device.h"

#include <stdlib.h>

typedef struct part {
    cl_device_id parent, device;
    uint32_t cores;
    struct part *next;
} part;

/* These are shared and never released. pocl 3.1's workers still read a sub-device after its queue
 * has finished and been released, and crash if it is gone. */
static part *parts;

static cl_int find_part(cl_device_id parent, uint32_t cores, cl_device_id *device)
{
    for (const part *known = parts; known; known = known->next) {
        *device = known->device;
        if (known->parent == parent && known->cores == cores) return CL_SUCCESS;
    }
    const cl_device_partition_property partition[] = {CL_DEVICE_PARTITION_BY_COUNTS, cores,
                                                      CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    part *added = malloc(sizeof *added);
    if (!added) return CL_OUT_OF_HOST_MEMORY;
    cl_int error = opencl.CreateSubDevices(parent, partition, 1, device, NULL);
    if (error) {
        free(added);
        return error;
    }
    *added = (part){parent, *device, cores, parts};
    parts = added;
    return CL_SUCCESS;
}

bool sub_device_open(sub_device *self, cl_command_queue whole, uint32_t cores, failure *why)
{
    if (!opencl_load(why)) return false;
    cl_device_id parent = NULL;
    cl_device_id device = NULL;
    cl_int error =
        opencl.GetCommandQueueInfo(whole, CL_QUEUE_DEVICE, sizeof(cl_device_id), &parent, NULL);
    if (!error) error = find_part(parent, cores, &device);
    if (!error) self->context = opencl.CreateContext(NULL, 1, &device, NULL, NULL, &error);
    if (!error)
        self->queue =
            opencl.CreateCommandQueue(self->context, device, CL_QUEUE_PROFILING_ENABLE, &error);
    return opencl_check(error, "divide the device by cores", why);
}

void sub_device_close(sub_device *self)
{
    if (self->queue) opencl.ReleaseCommandQueue(self->queue);
    if (self->context) opencl.ReleaseContext(self->context);
    *self = (sub_device){0};
}
