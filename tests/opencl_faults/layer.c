#include "layer.h"

#include "poses.h"

#include <stdlib.h>
#include <string.h>

layer_state layer;

static cl_icd_dispatch driver, wrappers;

static bool fails(const char *function)
{
    if (++layer.calls != layer.failing_call) return false;
    layer.failed_function = function;
    return true;
}

static void *refuse(cl_int *error)
{
    if (error) *error = CL_OUT_OF_RESOURCES;
    return NULL;
}

static void *created(void *object)
{
    layer.references += object != NULL;
    return object;
}

static cl_int enqueued(cl_int status, const cl_event *event)
{
    layer.references += status == CL_SUCCESS && event;
    return status;
}

/* The arguments of these macros are parameter lists, which take no more parentheses. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define CREATES(type, name, parameters, arguments)                                                 \
    static type wrap_##name parameters                                                             \
    {                                                                                              \
        return fails(#name) ? refuse(error) : created(driver.name arguments);                      \
    }
#define CALLS(name, parameters, arguments)                                                         \
    static cl_int wrap_##name parameters                                                           \
    {                                                                                              \
        return fails(#name) ? CL_OUT_OF_RESOURCES : driver.name arguments;                         \
    }
#define ENQUEUES(name, parameters, arguments)                                                      \
    static cl_int wrap_##name parameters                                                           \
    {                                                                                              \
        return fails(#name) ? CL_OUT_OF_RESOURCES : enqueued(driver.name arguments, event);        \
    }
#define COUNTS(type, name, change)                                                                 \
    static cl_int wrap_##name(type object)                                                         \
    {                                                                                              \
        layer.references += change;                                                                \
        return driver.name(object);                                                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *waits, cl_event *event
#define EVENTS wait_count, waits, event

typedef void (*context_callback)(const char *, const void *, size_t, void *);
typedef void (*build_callback)(cl_program, void *);

CREATES(cl_context, clCreateContext,
        (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
         context_callback notify, void *user, cl_int *error),
        (properties, count, devices, notify, user, error))
CREATES(cl_command_queue, clCreateCommandQueue,
        (cl_context context, cl_device_id device, cl_command_queue_properties properties,
         cl_int *error),
        (context, device, properties, error))

static cl_program wrap_clCreateProgramWithSource(cl_context context, cl_uint count,
                                                 const char **texts, const size_t *lengths,
                                                 cl_int *error)
{
    if (fails("clCreateProgramWithSource")) return refuse(error);
    layer.sources++;
    return created(driver.clCreateProgramWithSource(context, count, texts, lengths, error));
}

static cl_program wrap_clCreateProgramWithBinary(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const size_t *lengths,
                                                 const unsigned char **binaries, cl_int *statuses,
                                                 cl_int *error)
{
    layer.binaries++;
    if (layer.refuses_binaries) return refuse(error);
    return created(driver.clCreateProgramWithBinary(context, count, devices, lengths, binaries,
                                                    statuses, error));
}

/* How widely a kernel has been launched: 0 is never, 1 narrowly and 2 widely. The table keeps only
 * the latest kernels. */
static int *breadth_of(cl_kernel kernel)
{
    enum { ROOM = 1024 };
    static cl_kernel kernels[ROOM];
    static int breadths[ROOM];
    static size_t count;
    for (size_t k = 0; k < ROOM; k++)
        if (kernels[k] == kernel) return &breadths[k];
    kernels[count % ROOM] = kernel;
    return &breadths[count++ % ROOM];
}

static cl_kernel wrap_clCreateKernel(cl_program program, const char *name, cl_int *error)
{
    if (fails("clCreateKernel")) return refuse(error);
    cl_kernel kernel = created(driver.clCreateKernel(program, name, error));
    *breadth_of(kernel) = 0;
    return kernel;
}

CALLS(clBuildProgram,
      (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
       build_callback notify, void *user),
      (program, count, devices, options, notify, user))
CALLS(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
      (kernel, index, size, value))
CALLS(clGetEventProfilingInfo,
      (cl_event event, cl_profiling_info name, size_t size, void *value, size_t *written),
      (event, name, size, value, written))
CALLS(clGetEventInfo,
      (cl_event event, cl_event_info name, size_t size, void *value, size_t *written),
      (event, name, size, value, written))
CALLS(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
CALLS(clFlush, (cl_command_queue queue), (queue))
CALLS(clFinish, (cl_command_queue queue), (queue))

static cl_int wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                                          const size_t *offset, const size_t *items,
                                          const size_t *group, EVENT_PARAMETERS)
{
    if (fails("clEnqueueNDRangeKernel")) return CL_OUT_OF_RESOURCES;
    const int breadth = *items < 0xFFFF ? 1 : 2;
    if (breadth > *breadth_of(kernel)) {
        *breadth_of(kernel) = breadth;
        layer.first_launches++;
    }
    layer.launches++;
    layer.timed_launches += event != NULL;
    return enqueued(
        driver.clEnqueueNDRangeKernel(queue, kernel, dims, offset, items, group, EVENTS), event);
}

ENQUEUES(clEnqueueReadBuffer,
         (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
          void *host, EVENT_PARAMETERS),
         (queue, buffer, blocking, offset, size, host, EVENTS))
ENQUEUES(clEnqueueWriteBuffer,
         (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
          const void *host, EVENT_PARAMETERS),
         (queue, buffer, blocking, offset, size, host, EVENTS))
ENQUEUES(clEnqueueCopyBuffer,
         (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
          size_t size, EVENT_PARAMETERS),
         (queue, from, to, from_offset, to_offset, size, EVENTS))
ENQUEUES(clEnqueueFillBuffer,
         (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
          size_t offset, size_t size, EVENT_PARAMETERS),
         (queue, buffer, pattern, pattern_size, offset, size, EVENTS))
ENQUEUES(clEnqueueUnmapMemObject,
         (cl_command_queue queue, cl_mem buffer, void *host, EVENT_PARAMETERS),
         (queue, buffer, host, EVENTS))
ENQUEUES(clEnqueueMarkerWithWaitList, (cl_command_queue queue, EVENT_PARAMETERS), (queue, EVENTS))
ENQUEUES(clEnqueueBarrierWithWaitList, (cl_command_queue queue, EVENT_PARAMETERS), (queue, EVENTS))

COUNTS(cl_context, clRetainContext, 1)
COUNTS(cl_command_queue, clRetainCommandQueue, 1)
COUNTS(cl_mem, clRetainMemObject, 1)
COUNTS(cl_event, clRetainEvent, 1)
COUNTS(cl_context, clReleaseContext, -1)
COUNTS(cl_command_queue, clReleaseCommandQueue, -1)
COUNTS(cl_mem, clReleaseMemObject, -1)
COUNTS(cl_program, clReleaseProgram, -1)
COUNTS(cl_kernel, clReleaseKernel, -1)
COUNTS(cl_event, clReleaseEvent, -1)

static cl_mem wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                  cl_int *error)
{
    if (fails("clCreateBuffer")) return refuse(error);
    layer.buffers_created++;
    return created(driver.clCreateBuffer(context, flags, size, host, error));
}

static void *wrap_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                     cl_map_flags flags, size_t offset, size_t size,
                                     EVENT_PARAMETERS, cl_int *error)
{
    if (fails("clEnqueueMapBuffer")) return refuse(error);
    void *host =
        driver.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, EVENTS, error);
    layer.references += host && event;
    return host;
}

static void install_wrappers(void)
{
#define WRAP(name) wrappers.name = wrap_##name
    WRAP(clCreateContext);
    WRAP(clCreateCommandQueue);
    WRAP(clCreateProgramWithSource);
    WRAP(clCreateProgramWithBinary);
    WRAP(clCreateKernel);
    WRAP(clCreateBuffer);
    WRAP(clBuildProgram);
    WRAP(clSetKernelArg);
    WRAP(clGetEventProfilingInfo);
    WRAP(clGetEventInfo);
    WRAP(clWaitForEvents);
    WRAP(clEnqueueBarrierWithWaitList);
    WRAP(clFlush);
    WRAP(clFinish);
    WRAP(clEnqueueNDRangeKernel);
    WRAP(clEnqueueReadBuffer);
    WRAP(clEnqueueWriteBuffer);
    WRAP(clEnqueueCopyBuffer);
    WRAP(clEnqueueFillBuffer);
    WRAP(clEnqueueMapBuffer);
    WRAP(clEnqueueUnmapMemObject);
    WRAP(clEnqueueMarkerWithWaitList);
    WRAP(clRetainContext);
    WRAP(clRetainCommandQueue);
    WRAP(clRetainMemObject);
    WRAP(clRetainEvent);
    WRAP(clReleaseContext);
    WRAP(clReleaseCommandQueue);
    WRAP(clReleaseMemObject);
    WRAP(clReleaseProgram);
    WRAP(clReleaseKernel);
    WRAP(clReleaseEvent);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    if (param_value && param_value_size < sizeof version) return CL_INVALID_VALUE;
    if (param_value) memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret) *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    const cl_uint entries = sizeof driver / sizeof(void (*)(void));
    if (num_entries < entries) return CL_INVALID_VALUE;
    if (!layer.devices) layer.devices = getenv("NEARPAIRS_TEST_POSES");
    driver = *target_dispatch;
    install_poses(&driver);
    wrappers = driver;
    install_wrappers();
    *num_entries_ret = entries;
    *layer_dispatch_ret = &wrappers;
    return CL_SUCCESS;
}
