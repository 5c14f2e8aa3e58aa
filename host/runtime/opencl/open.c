/* Opening and closing a device, and fitting the tuning table to it. */
#include "open.h"

#include "base/numbers.h"
#include "binaries.h"
#include "buffers.h"
#include "build_options.h"
#include "cancels.h"
#include "devices.h"
#include "events.h"
#include "opencl.h"
#include "program.h"
#include "runtime/memory.h"

#include <string.h>

#define COMPUTE_CAPABILITY_MAJOR_NV 0x4000 /* Only NVIDIA's own driver answers this. */

static const Runtime RUNTIME = {
    .allocate = npr_allocate_on_device,
    .release = npr_release_on_device,
    .prepare = npr_build_program,
    .launch = npr_launch,
    .read = npr_read,
    .end_chain = npr_end_chain,
    .record = npr_record_event,
    .wait = npr_wait_for_event,
    .release_event = npr_release_event,
    .drain = npr_drain,
    .write = npr_write,
    .prepare_fully = npr_build_program_fully,
    .flush = npr_flush,
    .queue_after = npr_queue_after,
    .check_buffer = npr_check_buffer,
};

static npr_status create_queue(Engine *engine, Device *device)
{
    cl_int error = CL_SUCCESS;
    device->context = device->cl.clCreateContext(NULL, 1, &device->id, NULL, NULL, &error);
    if (npr_check(device, "clCreateContext", error)) {
        cl_command_queue_properties properties =
            engine->tuning.stage_times ? CL_QUEUE_PROFILING_ENABLE : 0;
        device->queue =
            device->cl.clCreateCommandQueue(device->context, device->id, properties, &error);
        npr_check(device, "clCreateCommandQueue", error);
    }
    return npr_end_chain(engine);
}

static npr_status adopt_queue(Engine *engine, Device *device, cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    cl_context context = NULL;
    if (CALL(device, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties,
             &properties, NULL) &&
        CALL(device, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
             NULL) &&
        CALL(device, clRetainContext, context)) {
        device->context = context;
    }
    if (CALL(device, clRetainCommandQueue, queue)) device->queue = queue;
    TRY(npr_end_chain(engine));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the queue runs out of order, and the stages need one that is in order");
    }
    if (!(properties & CL_QUEUE_PROFILING_ENABLE)) engine->tuning.stage_times = false;
    return NPR_OK;
}

static npr_status choose_tuning(Engine *engine, const Device *device, const char *overrides)
{
    size_t largest_group = 0;
    cl_uint capability = 0;
    device->cl.clGetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof largest_group,
                               &largest_group, NULL);
    if (strstr(engine->info.platform, "NVIDIA")) {
        device->cl.clGetDeviceInfo(device->id, COMPUTE_CAPABILITY_MAJOR_NV, sizeof capability,
                                   &capability, NULL);
    }
    Tuning *tuning = &engine->tuning;
    *tuning =
        npr_default_tuning(engine->info.kernels == NPR_KERNELS_GPU ? PROFILE_GPU : PROFILE_CPU);
    tuning->chunks =
        (uint32_t)smaller(CHUNKS_PER_CORE * larger(engine->info.compute_units, 1), MAX_SHARES);
    if (engine->info.is_gpu)
        tuning->launch_tests =
            npr_launch_tests_for(npr_speed_of(&device->cl, device->id, &engine->info));
    tuning->warp_ptx = capability >= 7;
    /* A driver's own wait may spin a core, and passes on no cancel. */
    tuning->wait_by_sleeping = engine->info.is_gpu;
    while (tuning->group_size > larger(largest_group, LEAST_GROUP_SIZE)) tuning->group_size /= 2;
    TRY(npr_override_tuning(engine, overrides));
    tuning->warp_ptx &= capability >= 7; /* pocl would accept the PTX, and crash at the launch. */
    if (tuning->profile == PROFILE_CPU || tuning->group_size <= largest_group) return NPR_OK;
    return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                "the gpu kernels need work-groups of %u, and this device's largest is %zu",
                tuning->group_size, largest_group);
}

npr_status npr_open_device(Engine *engine, const npr_context_options *options, const OpenCL *cl,
                           cl_device_id id, cl_command_queue queue)
{
    Device *device = npr_allocate(engine, sizeof *device);
    if (!device) return NPR_ERROR_MEMORY;
    memset(device, 0, sizeof *device);
    device->cl = *cl;
    device->id = id;
    device->largest_group = SIZE_MAX;
    engine->device = device;
    engine->timed = &device->timed;
    engine->runtime = &RUNTIME;
    if (queue)
        (void)CALL(device, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                   &device->id, NULL);
    TRY(npr_end_chain(engine));

    engine->info = npr_describe(cl, device->id);
    if (engine->info.problem)
        return FAIL(engine, NPR_ERROR_UNAVAILABLE, "%s", engine->info.problem);
    if (options->kernels) engine->info.kernels = options->kernels;
    TRY(choose_tuning(engine, device, options->tuning));
    TRY(npr_keep_build_options(engine, options->build_options ? options->build_options : ""));
    npr_open_cache(&device->cache, options, npr_gains_from_cache(&engine->info));
    TRY(queue ? adopt_queue(engine, device, queue) : create_queue(engine, device));
    TRY(npr_share_cancels(engine));
    engine->queue = device->queue;
    return NPR_OK;
}

void npr_close_opencl(Engine *engine)
{
    Device *device = engine->device;
    for (ProgramKind kind = 0; kind < PROGRAM_KINDS; kind++) {
        for (KernelVariant variant = 0; variant < VARIANT_COUNT; variant++)
            npr_release_program(device, &device->programs[kind][variant]);
    }
    npr_release_cancels(device);
    if (device->queue) device->cl.clReleaseCommandQueue(device->queue);
    if (device->context) device->cl.clReleaseContext(device->context);
    if (device->build_options)
        npr_release(engine, device->build_options, strlen(device->build_options) + 1);
    npr_release(engine, device, sizeof *device);
    engine->device = engine->queue = engine->timed = NULL;
}
