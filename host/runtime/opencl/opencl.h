/* The OpenCL runtime, as the rest of the library sees it. */
#ifndef NPR_OPENCL_H
#define NPR_OPENCL_H

#include "runtime/runtime.h"

/* Sets the engine's runtime, info and tuning. `queue` is the caller's cl_command_queue, or NULL. */
npr_status npr_open_opencl(Engine *engine, const npr_context_options *options, void *queue);

/* Likewise for the strongest GPU that works. With none, it succeeds and leaves the engine without a
 * device. Either way, the message names the GPUs that it passed over. */
npr_status npr_open_gpu(Engine *engine, const npr_context_options *options);

/* Also undoes an opening that failed part-way. */
void npr_close_opencl(Engine *engine);

#endif
