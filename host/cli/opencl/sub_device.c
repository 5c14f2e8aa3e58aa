#include "sub_device.h"

bool sub_device_open(sub_device *self, cl_command_queue whole, uint32_t cores, failure *why)
{
    if (!opencl_load(why)) return false;
    const cl_device_partition_property partition[] = {CL_DEVICE_PARTITION_BY_COUNTS, cores,
                                                      CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id parent = NULL;
    cl_int error =
        opencl.GetCommandQueueInfo(whole, CL_QUEUE_DEVICE, sizeof(cl_device_id), &parent, NULL);
    if (!error) error = opencl.CreateSubDevices(parent, partition, 1, &self->device, NULL);
    if (!error) self->context = opencl.CreateContext(NULL, 1, &self->device, NULL, NULL, &error);
    if (!error)
        self->queue = opencl.CreateCommandQueue(self->context, self->device,
                                                CL_QUEUE_PROFILING_ENABLE, &error);
    return opencl_check(error, "divide the device by cores", why);
}

void sub_device_close(sub_device *self)
{
    if (self->queue) opencl.ReleaseCommandQueue(self->queue);
    if (self->context) opencl.ReleaseContext(self->context);
    if (self->device) opencl.ReleaseDevice(self->device);
    *self = (sub_device){0};
}
