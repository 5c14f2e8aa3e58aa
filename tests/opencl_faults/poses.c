/* A pose's address serves as the handle of its device, and of its platform. */
#include "poses.h"

#include "layer.h"

#include <stdio.h>
#include <string.h>

typedef enum fault { SOUND, OLD, UNAVAILABLE, NO_COMPILER, BROKEN_COMPILER, BUSY } fault;

typedef struct pose {
    const char *name, *platform;
    cl_uint compute_units;
    bool is_integrated, lacks_float64;
    fault fault;
} pose;

static const pose poses[] = {
    {"Iris", "Intel(R) OpenCL Graphics", 96, true, true, SOUND},
    {"Arc", "Intel(R) OpenCL Graphics", 128, false, true, SOUND},
    {"APU", "AMD Accelerated Parallel Processing", 40, true, false, SOUND},
    {"Quadro", "NVIDIA CUDA", 6, false, false, SOUND},
    {"GeForce", "NVIDIA CUDA", 68, false, false, SOUND},
    {"Titan", "NVIDIA CUDA", 68, false, false, SOUND},
    {"Old", "Clover", 200, false, false, OLD},
    {"Unavailable", "NVIDIA CUDA", 100, false, false, UNAVAILABLE},
    {"NoCompiler", "NVIDIA CUDA", 100, false, false, NO_COMPILER},
    {"BrokenCompiler", "NVIDIA CUDA", 100, false, false, BROKEN_COMPILER},
    {"Busy", "NVIDIA CUDA", 100, false, false, BUSY},
};

static const pose *const poses_end = poses + sizeof poses / sizeof *poses;

static cl_icd_dispatch driver;
static cl_device_id real_device;

/* NULL for a real handle. */
static const pose *pose_of(const void *handle)
{
    for (const pose *p = poses; p < poses_end; p++)
        if (handle == p) return p;
    return NULL;
}

static bool has_fault(cl_device_id device, fault which)
{
    return pose_of(device) && pose_of(device)->fault == which;
}

static cl_device_id real(cl_device_id device)
{
    return pose_of(device) ? real_device : device;
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count)
{
    if (!layer.devices) return driver.clGetDeviceIDs(platform, type, room, devices, count);
    cl_device_id first = NULL;
    driver.clGetDeviceIDs(platform, type, 1, &first, NULL);
    if (!real_device) real_device = first;
    if (!first || first != real_device) return CL_DEVICE_NOT_FOUND;
    *count = 0;
    for (const char *name = layer.devices; *name; name += *name == ',') {
        const size_t length = strcspn(name, ",");
        for (const pose *p = poses; p < poses_end && *count < room; p++) {
            if (strlen(p->name) == length && !strncmp(p->name, name, length))
                devices[(*count)++] = (cl_device_id)p;
        }
        name += length;
    }
    return CL_SUCCESS;
}

static cl_int answer(void *value, size_t size, const char *text)
{
    snprintf(value, size, "%s", text);
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *written)
{
    if (pose_of(platform)) return answer(value, size, pose_of(platform)->platform);
    return driver.clGetPlatformInfo(platform, name, size, value, written);
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *written)
{
    const pose *p = pose_of(device);
    const cl_int status = driver.clGetDeviceInfo(real(device), name, size, value, written);
    if (!p || status != CL_SUCCESS || !value) return status;
    if (name == CL_DEVICE_NAME) return answer(value, size, p->name);
    if (name == CL_DEVICE_OPENCL_C_VERSION && p->fault == OLD)
        return answer(value, size, "OpenCL C 1.1 ");
    if (name == CL_DEVICE_PLATFORM) *(cl_platform_id *)value = (cl_platform_id)p;
    if (name == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (name == CL_DEVICE_MAX_COMPUTE_UNITS) *(cl_uint *)value = p->compute_units;
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) *(cl_bool *)value = p->is_integrated;
    if (name == CL_DEVICE_AVAILABLE) *(cl_bool *)value = p->fault != UNAVAILABLE;
    if (name == CL_DEVICE_COMPILER_AVAILABLE) *(cl_bool *)value = p->fault != NO_COMPILER;
    if (name == CL_DEVICE_DOUBLE_FP_CONFIG && p->lacks_float64) *(cl_device_fp_config *)value = 0;
    return status;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *error)
{
    if (has_fault(*devices, BUSY) || has_fault(*devices, UNAVAILABLE)) {
        *error = CL_DEVICE_NOT_AVAILABLE;
        return NULL;
    }
    cl_device_id device = real(*devices);
    return driver.clCreateContext(properties, count, &device, notify, user, error);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error)
{
    return driver.clCreateCommandQueue(context, real(device), properties, error);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *user)
{
    if (has_fault(*devices, OLD)) return CL_INVALID_BUILD_OPTIONS;
    if (has_fault(*devices, NO_COMPILER)) return CL_COMPILER_NOT_AVAILABLE;
    if (has_fault(*devices, BROKEN_COMPILER)) return CL_BUILD_PROGRAM_FAILURE;
    cl_device_id device = real(*devices);
    return driver.clBuildProgram(program, count, &device, options, notify, user);
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *value, size_t *written)
{
    return driver.clGetProgramBuildInfo(program, real(device), name, size, value, written);
}

static bool is_limited(cl_kernel kernel)
{
    if (!layer.group_limit || !layer.limited_kernel) return layer.group_limit;
    char name[64] = "";
    driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    return strcmp(name, layer.limited_kernel) == 0;
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                             size_t size, void *value, size_t *written)
{
    const cl_int status =
        driver.clGetKernelWorkGroupInfo(kernel, real(device), name, size, value, written);
    if (name == CL_KERNEL_WORK_GROUP_SIZE && is_limited(kernel))
        *(size_t *)value = layer.group_limit;
    return status;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset,
                     const size_t *items, const size_t *group, cl_uint wait_count,
                     const cl_event *waits, cl_event *event)
{
    if (is_limited(kernel) && *group > layer.group_limit) return CL_INVALID_WORK_GROUP_SIZE;
    return driver.clEnqueueNDRangeKernel(queue, kernel, dims, offset, items, group, wait_count,
                                         waits, event);
}

void install_poses(cl_icd_dispatch *calls)
{
    driver = *calls;
    calls->clGetDeviceIDs = get_device_ids;
    calls->clGetPlatformInfo = get_platform_info;
    calls->clGetDeviceInfo = get_device_info;
    calls->clCreateContext = create_context;
    calls->clCreateCommandQueue = create_queue;
    calls->clBuildProgram = build_program;
    calls->clGetProgramBuildInfo = get_build_info;
    calls->clGetKernelWorkGroupInfo = get_group_info;
    calls->clEnqueueNDRangeKernel = launch;
}
