/* In place of runtime/opencl, when NPR_WITH_OPENCL is off. No context opens on OpenCL, so the
 * functions that take an open one are never called. */
#include "runtime/opencl/opencl.h"
#include "base/sized_structs.h"
#include "runtime/left_out.h"
#include "runtime/opencl/callers_objects.h"

const unsigned char npr_opencl_iterator[] = "";

static npr_status refuse(Engine *engine)
{
    return refuse_left_out(engine, "OpenCL", "NPR_WITH_OPENCL");
}

uint32_t npr_device_count(void)
{
    return 0;
}

npr_status npr_device_describe(uint32_t index, npr_device_info *info)
{
    (void)index;
    TRY(npr_check_struct(NULL, DEVICE_INFO, info));
    return NPR_ERROR_UNAVAILABLE;
}

npr_status npr_open_opencl(Engine *engine, const npr_context_options *options, void *queue)
{
    (void)options, (void)queue;
    return refuse(engine);
}

npr_status npr_open_gpu(Engine *engine, const npr_context_options *options)
{
    (void)engine, (void)options;
    return NPR_OK;
}

void npr_close_opencl(Engine *engine)
{
    (void)engine;
}

void npr_copy_to_caller(Engine *engine, const Buffer *from, uint64_t bytes, void *to,
                        uint64_t offset)
{
    (void)engine, (void)from, (void)bytes, (void)to, (void)offset;
}

npr_status npr_set_callers_arguments(Engine *engine, cl_kernel kernel, cl_uint *first,
                                     const Parameter *parameters, const void *arguments)
{
    (void)kernel, (void)first, (void)parameters, (void)arguments;
    return refuse(engine);
}
