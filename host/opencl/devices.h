/* The machine's OpenCL devices, in an order that is the same in every run. */
#ifndef NPR_DEVICES_H
#define NPR_DEVICES_H

#include "core/engine.h"
#include "loader.h"

npr_device_info npr_describe(const OpenCL *cl, cl_device_id device);

/* `wanted` is as npr_context_options.device. */
npr_status npr_choose_device(Engine *engine, const OpenCL *cl, const char *wanted,
                             cl_device_id *device);

#endif
