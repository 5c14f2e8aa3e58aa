/* Buffers of the command's own on a context's device, through OpenCL or CUDA. A buffer is a cl_mem
 * or a device pointer, as in npr_view. */
#ifndef NEARPAIRS_DEVICE_MEMORY_H
#define NEARPAIRS_DEVICE_MEMORY_H

#include "failure.h"

#include <nearpairs.h>

/* The buffers in which a search left its results. They are only to be read. */
typedef struct device_output {
    const void *pairs, *offsets, *neighbours;
} device_output;

/* `queue` is the context's queue or stream. `write` and `read` wait for their copy, while `fill`
 * and `copy` only enqueue their work. No size is zero. */
typedef struct device_api {
    bool (*open)(npr_context *context, void **queue, failure *why);
    void (*close)(void); /* May be NULL. */
    bool (*allocate)(void *queue, size_t bytes, void **buffer, failure *why);
    void (*release)(void *queue, void *buffer);
    bool (*write)(void *queue, void *buffer, size_t offset, const void *from, size_t bytes,
                  failure *why);
    bool (*read)(void *queue, const void *buffer, size_t offset, void *to, size_t bytes,
                 failure *why);
    /* Sets every bit of the first `bytes`, a multiple of 4. */
    bool (*fill)(void *queue, void *buffer, size_t bytes, failure *why);
    /* From the start of the buffer to `offset` in it. */
    bool (*copy)(void *queue, void *buffer, size_t offset, size_t bytes, failure *why);
    bool (*finish)(void *queue, failure *why);
    npr_status (*output)(npr_search *search, device_output *output);
} device_api;

extern const device_api OPENCL_API, CUDA_API;

typedef struct device_memory {
    const device_api *api; /* NULL on the C path, and unless it is open. */
    void *queue;
} device_memory;

/* Close it before its context is destroyed. A zeroed one is safe to close. */
bool device_memory_open(device_memory *self, npr_context *context, failure *why);
void device_memory_close(device_memory *self);

/* NULL is allowed. */
void device_memory_release(const device_memory *self, void *buffer);

#endif
