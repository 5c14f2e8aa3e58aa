#include "devices.h"

#include "core/numbers.h"
#include "core/structs.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PLATFORMS 16
#define MAX_DEVICES 64
#define LONGEST_NAME 1024

typedef struct {
    cl_device_id ids[MAX_DEVICES];
    uint32_t count;
} DeviceList;

/* A driver writes nothing into a field that is too short, so this cuts the text itself. */
static void read_text(const OpenCL *cl, cl_device_id device, cl_device_info what, char *field,
                      size_t size)
{
    char text[LONGEST_NAME] = "";
    cl->clGetDeviceInfo(device, what, sizeof text - 1, text, NULL);
    snprintf(field, size, "%.*s", (int)size - 1, text);
}

npr_device_info npr_describe(const OpenCL *cl, cl_device_id device)
{
    npr_device_info info = {.size = sizeof info, .backend = NPR_BACKEND_OPENCL};
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    read_text(cl, device, CL_DEVICE_NAME, info.name, sizeof info.name);
    read_text(cl, device, CL_DRIVER_VERSION, info.driver, sizeof info.driver);
    cl->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    cl->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof info.platform, info.platform, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong), &info.memory_bytes,
                        NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof(cl_ulong),
                        &info.largest_buffer_bytes, NULL);
    cl->clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &info.compute_units,
                        NULL);
    cl_device_fp_config doubles = 0;
    cl->clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    info.has_float64 = doubles != 0;
    info.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    /* llvmpipe runs work-items as a GPU does, and silently ends the cpu profile's long loops. */
    bool is_like_gpu = info.is_gpu || strstr(info.name, "llvmpipe");
    info.kernels = is_like_gpu ? NPR_KERNELS_GPU : NPR_KERNELS_CPU;
    return info;
}

static bool comes_before(const OpenCL *cl, cl_device_id a, cl_device_id b)
{
    npr_device_info first = npr_describe(cl, a);
    npr_device_info second = npr_describe(cl, b);
    return first.is_gpu != second.is_gpu ? first.is_gpu
                                         : strcmp(first.platform, second.platform) < 0;
}

/* Devices of one platform keep the platform's order. */
static void insert_device(const OpenCL *cl, DeviceList *list, cl_device_id device)
{
    uint32_t at = list->count++;
    for (; at > 0 && comes_before(cl, device, list->ids[at - 1]); at--)
        list->ids[at] = list->ids[at - 1];
    list->ids[at] = device;
}

/* Having no platform, or no device on one, is an error to OpenCL. */
static DeviceList list_devices(const OpenCL *cl)
{
    DeviceList list = {.count = 0};
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (cl->clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) return list;
    for (uint32_t p = 0; p < smaller(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (cl->clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) !=
            CL_SUCCESS)
            continue;
        for (uint32_t k = 0; k < count && list.count < MAX_DEVICES; k++)
            insert_device(cl, &list, ids[k]);
    }
    return list;
}

static bool contains_in_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t k = 0;
        while (part[k] && tolower((unsigned char)text[k]) == tolower((unsigned char)part[k])) k++;
        if (!part[k]) return true;
    }
    return false;
}

static bool is_wanted(const OpenCL *cl, const DeviceList *list, uint32_t index, const char *wanted)
{
    if (wanted[strspn(wanted, "0123456789")] == '\0') return strtoull(wanted, NULL, 10) == index;
    npr_device_info info = npr_describe(cl, list->ids[index]);
    return contains_in_any_case(info.name, wanted) || contains_in_any_case(info.platform, wanted);
}

npr_status npr_choose_device(Engine *engine, const OpenCL *cl, const char *wanted,
                             cl_device_id *device)
{
    DeviceList list = list_devices(cl);
    if (list.count == 0) {
        return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                    "there is no OpenCL device: install a GPU's driver, or pocl");
    }
    for (uint32_t k = 0; k < list.count; k++) {
        *device = list.ids[k];
        if (!wanted || is_wanted(cl, &list, k, wanted)) return NPR_OK;
    }
    return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                "no OpenCL device matches \"%s\"; the indices run from 0 to %u", wanted,
                (unsigned)list.count - 1);
}

uint32_t npr_device_count(void)
{
    OpenCL cl;
    return npr_load_opencl(&cl) ? list_devices(&cl).count : 0;
}

npr_status npr_device_describe(uint32_t index, npr_device_info *info)
{
    TRY(npr_check_struct(NULL, DEVICE_INFO, info));
    OpenCL cl;
    if (!npr_load_opencl(&cl)) return NPR_ERROR_UNAVAILABLE;
    DeviceList list = list_devices(&cl);
    if (index >= list.count) return NPR_ERROR_UNAVAILABLE;
    npr_device_info found = npr_describe(&cl, list.ids[index]);
    npr_write_struct(DEVICE_INFO, &found, info);
    return NPR_OK;
}
