#include "opencl_calls.h"

#include <dlfcn.h>

opencl_functions opencl;

bool opencl_load(failure *why)
{
#define OPENCL_SLOT(name) {"cl" #name, (void **)&opencl.name},
    static const struct {
        const char *name;
        void **function;
    } SLOTS[] = {OPENCL_FUNCTIONS(OPENCL_SLOT)};
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    bool ok = loader;
    for (size_t i = 0; ok && i < COUNT_OF(SLOTS); i++) {
        *SLOTS[i].function = dlsym(loader, SLOTS[i].name);
        ok = *SLOTS[i].function;
    }
    return ok || FAIL_WITH(why, STATUS_RESOURCE, "%s", dlerror());
}

bool opencl_check(cl_int error, const char *action, failure *why)
{
    if (error == CL_SUCCESS) return true;
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_INVALID_BUFFER_SIZE ||
        error == CL_OUT_OF_HOST_MEMORY)
        return FAIL_WITH(why, STATUS_MEMORY, "cannot %s: out of memory", action);
    return FAIL_WITH(why, STATUS_RESOURCE, "cannot %s: OpenCL error %d", action, error);
}

cl_mem opencl_buffer(cl_command_queue queue, size_t bytes, failure *why)
{
    if (!opencl_load(why)) return NULL;
    cl_context context = NULL;
    cl_mem buffer = NULL;
    cl_int error =
        opencl.GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (!error) buffer = opencl.CreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    return opencl_check(error, "make a device buffer", why) ? buffer : NULL;
}
