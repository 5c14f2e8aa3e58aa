#include "cuda_devices.h"

#include "base/sized_structs.h"
#include "libraries.h"
#include "nearpairs_cuda.h"
#include "runtime/device_names.h"

#include <stdio.h>

int npr_cuda_attribute(const Driver *driver, CUdevice device, CUdevice_attribute attribute)
{
    int value = 0;
    driver->cuDeviceGetAttribute(&value, attribute, device);
    return value;
}

npr_device_info npr_cuda_describe(const Driver *driver, CUdevice device)
{
    npr_device_info info = {
        .size = sizeof info,
        .platform = "CUDA",
        .compute_units =
            (uint32_t)npr_cuda_attribute(driver, device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .is_gpu = true,
        .has_float64 = true,
        .backend = NPR_BACKEND_CUDA,
        .kernels = NPR_KERNELS_GPU,
        .is_integrated = npr_cuda_attribute(driver, device, CU_DEVICE_ATTRIBUTE_INTEGRATED)};
    const int capability =
        10 * npr_cuda_attribute(driver, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
        npr_cuda_attribute(driver, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    int version = 0;
    size_t bytes = 0;
    driver->cuDeviceGetName(info.name, (int)sizeof info.name - 1, device);
    driver->cuDriverGetVersion(&version);
    snprintf(info.driver, sizeof info.driver, "CUDA %d.%d", version / 1000, version % 1000 / 10);
    driver->cuDeviceTotalMem_v2(&bytes, device);
    info.memory_bytes = info.largest_buffer_bytes = bytes;
    info.problem = npr_cuda_attribute(driver, device, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)
                       ? npr_load_nvrtc(driver, capability, &(Nvrtc){0})
                       : "it has no stream-ordered allocator, so use it through OpenCL";
    return info;
}

static uint32_t count_devices(const Driver *driver)
{
    int count = 0;
    return driver->cuDeviceGetCount(&count) == CUDA_SUCCESS ? (uint32_t)count : 0;
}

npr_status npr_cuda_choose(Engine *engine, const Driver *driver, const char *wanted,
                           CUdevice *device)
{
    const uint32_t count = count_devices(driver);
    if (!count) return FAIL(engine, NPR_ERROR_UNAVAILABLE, "there is no CUDA device");
    for (uint32_t k = 0; k < count; k++) {
        if (driver->cuDeviceGet(device, (int)k) != CUDA_SUCCESS)
            return FAIL(engine, NPR_ERROR_DEVICE, "CUDA device %u does not answer", (unsigned)k);
        const npr_device_info info = npr_cuda_describe(driver, *device);
        if (!wanted || npr_names_device(wanted, k, &info)) return NPR_OK;
    }
    return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                "no CUDA device matches \"%s\"; the indices run from 0 to %u",
                wanted ? wanted : "0", (unsigned)count - 1);
}

uint32_t npr_cuda_device_count(void)
{
    Driver driver;
    return npr_load_driver(&driver) ? 0 : count_devices(&driver);
}

npr_status npr_cuda_device_describe(uint32_t index, npr_device_info *info)
{
    TRY(npr_check_struct(NULL, DEVICE_INFO, info));
    Driver driver;
    CUdevice device = 0;
    if (npr_load_driver(&driver) || index >= count_devices(&driver) ||
        driver.cuDeviceGet(&device, (int)index) != CUDA_SUCCESS)
        return NPR_ERROR_UNAVAILABLE;
    npr_device_info found = npr_cuda_describe(&driver, device);
    found.is_default = index == 0 && !found.problem;
    npr_write_struct(DEVICE_INFO, &found, info);
    return NPR_OK;
}
