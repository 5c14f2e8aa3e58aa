#ifndef NPR_OPEN_H
#define NPR_OPEN_H

#include "device.h"

/* Opens the device `id` or, if there is a `queue`, the queue's. Follow a failure that leaves the
 * engine with a device by npr_close_opencl. */
npr_status npr_open_device(Engine *engine, const npr_context_options *options, const OpenCL *cl,
                           cl_device_id id, cl_command_queue queue);

#endif
