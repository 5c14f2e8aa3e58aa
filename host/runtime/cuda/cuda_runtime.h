/* The CUDA runtime, as the rest of the library sees it. It runs the gpu profile. */
#ifndef NPR_CUDA_RUNTIME_H
#define NPR_CUDA_RUNTIME_H

#include "runtime/runtime.h"

/* Sets the engine's runtime, info and tuning. `stream` points at the caller's CUstream, or is NULL.
 * Follow a failure that leaves the engine with a device by npr_close_cuda. */
npr_status npr_open_cuda(Engine *engine, const npr_context_options *options, void *const *stream);

void npr_close_cuda(Engine *engine);

#endif
