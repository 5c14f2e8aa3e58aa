/* What the devices say of themselves. */
#include "driver.h"

#include <stdio.h>

static CUresult check_device(CUdevice device)
{
    return device >= 0 && device < DEVICE_COUNT ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetCount(int *count)
{
    BEGIN_CALL(ANY_CONTEXT);
    *count = DEVICE_COUNT;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    BEGIN_CALL(ANY_CONTEXT);
    CHECK(check_device(ordinal));
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int room, CUdevice device)
{
    BEGIN_CALL(ANY_CONTEXT);
    CHECK(check_device(device));
    snprintf(name, (size_t)room, "Stand-in GPU %c", 'A' + device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device)
{
    BEGIN_CALL(ANY_CONTEXT);
    CHECK(check_device(device));
    *bytes = DEVICE_BYTES;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    BEGIN_CALL(ANY_CONTEXT);
    CHECK(check_device(device));
    const struct {
        CUdevice_attribute attribute;
        int value;
    } known[] = {{CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1500000},
                 {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 2},
                 {CU_DEVICE_ATTRIBUTE_INTEGRATED, false},
                 {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, stand_in.capability / 10},
                 {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, stand_in.capability % 10},
                 {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, stand_in.has_memory_pools}};
    for (size_t k = 0; k < sizeof known / sizeof *known; k++) {
        if (known[k].attribute != attribute) continue;
        *value = known[k].value;
        return CUDA_SUCCESS;
    }
    return CUDA_ERROR_INVALID_VALUE;
}
