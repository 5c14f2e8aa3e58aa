/* Letting running kernels see that their context has been cancelled.
 *
 * OpenCL 1.2 promises no way to do that. Kernels read the engine's count through a buffer over its
 * memory, which a device that shares the host's memory reads in place. For one that keeps a copy,
 * the host also writes the count from a second queue. A kernel that sees neither reads an old
 * count, which cancels nothing, and its search then ends with the launch. */
#ifndef NPR_CANCELS_H
#define NPR_CANCELS_H

#include "device.h"

/* Creates the buffer. */
npr_status npr_share_cancels(Engine *engine);

/* Writes the count if it has risen. Call it while waiting for the device. */
void npr_send_cancels(Engine *engine);

void npr_release_cancels(Device *device);

#endif
