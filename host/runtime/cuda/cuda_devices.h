/* The machine's CUDA devices. */
#ifndef NPR_CUDA_DEVICES_H
#define NPR_CUDA_DEVICES_H

#include "cuda_api.h"
#include "runtime/runtime.h"

/* Zero if the device does not answer. */
int npr_cuda_attribute(const Driver *driver, CUdevice device, CUdevice_attribute attribute);

npr_device_info npr_cuda_describe(const Driver *driver, CUdevice device);

/* The first that matches `wanted`, which is as npr_context_options.device. CUDA itself lists the
 * fastest first. */
npr_status npr_cuda_choose(Engine *engine, const Driver *driver, const char *wanted,
                           CUdevice *device);

#endif
