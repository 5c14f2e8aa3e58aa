#include "devices.h"

#include "base/numbers.h"
#include "base/sized_structs.h"
#include "runtime/device_names.h"

#include <stdio.h>
#include <string.h>

#define MAX_PLATFORMS 16
#define LONGEST_NAME 1024

/* A driver writes nothing into a field that is too short, so this cuts the text itself. */
static void read_text(const OpenCL *cl, cl_device_id device, cl_device_info what, char *field,
                      size_t size)
{
    char text[LONGEST_NAME] = "";
    cl->clGetDeviceInfo(device, what, sizeof text - 1, text, NULL);
    snprintf(field, size, "%.*s", (int)size - 1, text);
}

/* A cl_uint or a cl_bool. Zero if the device does not answer. */
static cl_uint read_word(const OpenCL *cl, cl_device_id device, cl_device_info what)
{
    cl_uint word = 0;
    cl->clGetDeviceInfo(device, what, sizeof word, &word, NULL);
    return word;
}

static const char *problem_of(const OpenCL *cl, cl_device_id device)
{
    if (!read_word(cl, device, CL_DEVICE_AVAILABLE))
        return "it is unavailable, so check its driver, and that no other program has it to itself";
    if (!read_word(cl, device, CL_DEVICE_COMPILER_AVAILABLE))
        return "its driver has no OpenCL compiler, so install the whole driver";
    char version[sizeof "OpenCL C 1.2"];
    read_text(cl, device, CL_DEVICE_OPENCL_C_VERSION, version, sizeof version);
    if (strcmp(version, "OpenCL C 1.2") < 0) /* A device with OpenCL 1.0 does not answer. */
        return "its driver is older than OpenCL C 1.2, so install a newer one (of Mesa's, rusticl "
               "and not Clover)";
    return NULL;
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
    info.compute_units = read_word(cl, device, CL_DEVICE_MAX_COMPUTE_UNITS);
    cl_device_fp_config doubles = 0;
    cl->clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    info.has_float64 = doubles != 0;
    info.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    info.is_integrated = info.is_gpu && read_word(cl, device, CL_DEVICE_HOST_UNIFIED_MEMORY);
    info.problem = problem_of(cl, device);
    /* llvmpipe runs work-items as a GPU does, and silently ends the cpu profile's long loops. */
    bool is_like_gpu = info.is_gpu || strstr(info.name, "llvmpipe");
    info.kernels = is_like_gpu ? NPR_KERNELS_GPU : NPR_KERNELS_CPU;
    return info;
}

typedef bool (*Order)(const OpenCL *cl, cl_device_id a, cl_device_id b);

static bool is_listed_before(const OpenCL *cl, cl_device_id a, cl_device_id b)
{
    npr_device_info first = npr_describe(cl, a);
    npr_device_info second = npr_describe(cl, b);
    return first.is_gpu != second.is_gpu ? first.is_gpu
                                         : strcmp(first.platform, second.platform) < 0;
}

static bool is_made_by(const npr_device_info *info, const char *vendor)
{
    return strstr(info->name, vendor) || strstr(info->platform, vendor);
}

/* Vendors mean different things by a compute unit, and OpenCL does not
 * say how many lanes one has. */
uint64_t npr_speed_of(const OpenCL *cl, cl_device_id device, const npr_device_info *info)
{
    const uint64_t lanes = is_made_by(info, "NVIDIA") ? 128 : is_made_by(info, "Intel") ? 8 : 64;
    return lanes * info->compute_units *
           larger(read_word(cl, device, CL_DEVICE_MAX_CLOCK_FREQUENCY), 1);
}

static bool is_stronger(const OpenCL *cl, cl_device_id a, cl_device_id b)
{
    npr_device_info first = npr_describe(cl, a);
    npr_device_info second = npr_describe(cl, b);
    if (!first.is_gpu || !second.is_gpu) return first.is_gpu;
    if (first.is_integrated != second.is_integrated) return second.is_integrated;
    return npr_speed_of(cl, a, &first) > npr_speed_of(cl, b, &second);
}

/* Equal devices stay in the order in which they came. */
static void insert_device(const OpenCL *cl, DeviceList *list, cl_device_id device,
                          Order comes_before)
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
            insert_device(cl, &list, ids[k], is_listed_before);
    }
    return list;
}

static DeviceList by_strength(const OpenCL *cl, const DeviceList *list)
{
    DeviceList sorted = {.count = 0};
    for (uint32_t k = 0; k < list->count; k++)
        insert_device(cl, &sorted, list->ids[k], is_stronger);
    return sorted;
}

/* NULL if every device has a problem. */
static cl_device_id default_among(const OpenCL *cl, const DeviceList *list)
{
    const DeviceList sorted = by_strength(cl, list);
    for (uint32_t k = 0; k < sorted.count; k++) {
        if (!problem_of(cl, sorted.ids[k])) return sorted.ids[k];
    }
    return NULL;
}

npr_status npr_list_choices(Engine *engine, const OpenCL *cl, const char *wanted,
                            DeviceList *choices)
{
    const DeviceList list = list_devices(cl);
    *choices = wanted ? (DeviceList){.count = 0} : by_strength(cl, &list);
    for (uint32_t k = 0; wanted && k < list.count; k++) {
        const npr_device_info info = npr_describe(cl, list.ids[k]);
        if (npr_names_device(wanted, k, &info)) choices->ids[choices->count++] = list.ids[k];
    }
    if (choices->count) return NPR_OK;
    if (list.count == 0) {
        return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                    "there is no OpenCL device: install a GPU's driver, or pocl");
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
    found.is_default = list.ids[index] == default_among(&cl, &list);
    npr_write_struct(DEVICE_INFO, &found, info);
    return NPR_OK;
}
