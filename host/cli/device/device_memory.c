#include "device_memory.h"

bool device_memory_open(device_memory *self, npr_context *context, failure *why)
{
    npr_device_info info = {.size = sizeof info};
    npr_context_describe(context, &info);
    *self = (device_memory){0};
    if (info.backend == NPR_BACKEND_CPU) return true;
    const device_api *api = info.backend == NPR_BACKEND_CUDA ? &CUDA_API : &OPENCL_API;
    if (!api->open(context, &self->queue, why)) return false;
    self->api = api;
    return true;
}

void device_memory_close(device_memory *self)
{
    if (self->api && self->api->close) self->api->close();
    *self = (device_memory){0};
}

void device_memory_release(const device_memory *self, void *buffer)
{
    if (buffer) self->api->release(self->queue, buffer);
}
