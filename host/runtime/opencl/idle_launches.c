#include "idle_launches.h"

/* pocl compiles a kernel once for launches of fewer work-items than 2^16, and once for the rest,
 * which only the gpu profile has. Code that it has loaded for a wide launch serves narrow ones. */
#define WIDE_LAUNCH ((size_t)1 << 17)

static void launch_kernel(const Engine *engine, cl_command_queue queue, cl_kernel kernel,
                          const Parameter *parameters)
{
    static const PackedSpace zeros; /* No parameter is larger. */
    Device *device = engine->device;
    cl_uint k = 0;
    for (; parameters[k].size; k++)
        (void)CALL(device, clSetKernelArg, kernel, k, parameters[k].size, &zeros);
    (void)CALL(device, clSetKernelArg, kernel, k, sizeof k, &zeros);
    const bool is_gpu = engine->tuning.profile == PROFILE_GPU;
    const size_t group = is_gpu ? engine->tuning.group_size : 1;
    const size_t widths[] = {WIDE_LAUNCH, group};
    for (size_t w = !is_gpu; w < 2; w++)
        (void)CALL(device, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &widths[w], &group, 0,
                   NULL, NULL);
}

/* On a queue of their own, since the context's may be waiting for an event of the caller's. */
void npr_launch_idly(Engine *engine, Program *program)
{
    Device *device = engine->device;
    if (!program->may_idle || program->has_idled) return;
    cl_int error = CL_SUCCESS;
    cl_command_queue queue =
        device->cl.clCreateCommandQueue(device->context, device->id, 0, &error);
    if (!npr_check(device, "clCreateCommandQueue", error) && !queue) return;
    for (int k = 0; k < DEVICE_KERNEL_COUNT; k++) {
        if (program->kernels[k])
            launch_kernel(engine, queue, program->kernels[k], npr_kernel_table[k].parameters);
    }
    program->has_idled = npr_check(device, "clFinish", device->cl.clFinish(queue));
    device->cl.clReleaseCommandQueue(queue);
}
