/* The machine's OpenCL devices, in an order that is the same in every run. */
#ifndef NPR_DEVICES_H
#define NPR_DEVICES_H

#include "loader.h"
#include "runtime/runtime.h"

#define MAX_DEVICES 64

typedef struct {
    cl_device_id ids[MAX_DEVICES];
    uint32_t count;
} DeviceList;

npr_device_info npr_describe(const OpenCL *cl, cl_device_id device);

/* A rough rate of arithmetic: its lanes times their clock in MHz. */
uint64_t npr_speed_of(const OpenCL *cl, cl_device_id device, const npr_device_info *info);

/* The devices to try, in order: those that match `wanted`, which is as npr_context_options.device,
 * or without it all, the strongest first. Some may have a problem. Fails if there are none. */
npr_status npr_list_choices(Engine *engine, const OpenCL *cl, const char *wanted,
                            DeviceList *choices);

#endif
