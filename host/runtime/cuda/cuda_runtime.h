/* The CUDA runtime, as the rest of the library sees it. It runs the gpu profile. */
#ifndef NPR_CUDA_RUNTIME_H
#define NPR_CUDA_RUNTIME_H

#include "runtime/runtime.h"

/* Sets the engine's runtime, info and tuning. `stream` points at the caller's CUstream, or is NULL.
 * Follow a failure that leaves the engine with a device by npr_close_cuda. */
npr_status npr_open_cuda(Engine *engine, const npr_context_options *options, void *const *stream);

void npr_close_cuda(Engine *engine);

/* Queues a copy of a buffer's beginning to the device pointer `to`, as part of the chain. */
void npr_cuda_copy_to_caller(Engine *engine, const Buffer *from, uint64_t bytes, void *to,
                             uint64_t offset);

#endif
