/* A kernel of the caller's that is built on the library's source, with OpenCL or CUDA. */
#ifndef TESTS_OWN_KERNELS_H
#define TESTS_OWN_KERNELS_H

#include "device_api.h"

typedef struct own_kernel own_kernel;

/* The status of asking for the set's source. */
npr_status ask_for_source(npr_set *set);

/* Builds the kernel `visit`, which takes a buffer and then NPR_INDEX_PARAMETERS. Its text may use
 * the macros KERNEL, GLOBAL and WORKER, and is also given DIMS and RADIUS, as a user's may be. */
own_kernel *build_own_kernel(const finder *f, const char *text);

/* Binds the finder's set and, if that succeeds, queues at least `workers` work-items. */
npr_status launch_own_kernel(const finder *f, own_kernel *own, void *buffer, uint32_t workers);

/* Only for OpenCL: binds the set from that argument on. */
npr_status bind_own_kernel(const finder *f, own_kernel *own, uint32_t *argument);

void free_own_kernel(const finder *f, own_kernel *own);

/* A buffer that the device may write, which begins as a copy of `from`. */
void *writable_buffer(npr_context *context, const void *from, size_t bytes);

/* Waits for all that is in the context's queue. */
void read_buffer(npr_context *context, void *buffer, void *to, size_t bytes);

#endif
