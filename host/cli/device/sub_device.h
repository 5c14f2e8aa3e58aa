/* Some of a CPU device's cores, with a queue on them. A zeroed one is safe to close. */
#ifndef NEARPAIRS_SUB_DEVICE_H
#define NEARPAIRS_SUB_DEVICE_H

#include "opencl_calls.h"

typedef struct sub_device {
    cl_context context;
    cl_command_queue queue;
} sub_device;

/* `whole` is a queue on the device to divide. It need not outlive the call. */
bool sub_device_open(sub_device *self, cl_command_queue whole, uint32_t cores, failure *why);
void sub_device_close(sub_device *self);

#endif
