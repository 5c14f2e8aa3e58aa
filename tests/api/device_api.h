/* What the caller does on a device, in the same words for OpenCL and CUDA. A failure fails the
 * test. */
#ifndef TESTS_DEVICE_API_H
#define TESTS_DEVICE_API_H

#include "suites.h"

#include <nearpairs_cuda.h>

typedef npr_cuda_summary device_summary; /* npr_cl_summary has the same members. */

/* Each array is a cl_mem or a device pointer. */
typedef struct device_output {
    npr_context *context;
    void *done; /* OpenCL's event. */
    uint64_t capacity;
    const void *summary, *pairs, *previous_slots, *began, *ended;
    const void *offsets, *neighbours, *shifts, *distances;
    const void *counts, *histogram;
    bool rebuilt;
    const void *vectors, *edge_i, *edge_j, *times;
} device_output;

typedef struct device_api {
    void *(*allocate)(npr_context *context, size_t bytes);
    void (*release)(npr_context *context, void *buffer);
    /* At once, whatever is in the context's queue. */
    void (*write)(npr_context *context, void *buffer, size_t offset, const void *from,
                  size_t bytes);

    /* Fills in all but the context. */
    npr_status (*find_output)(npr_search *search, device_output *output);
    /* Waits for the search's commands, as the API says that a caller should. */
    void (*read)(const device_output *output, const void *array, void *to, size_t bytes);

    /* Commands that are queued after `hold` do not run until `let_go`. */
    void (*hold)(npr_context *context);
    void (*let_go)(void);
    void (*finish)(npr_context *context);
} device_api;

extern const device_api opencl_api, cuda_api;

static inline const device_api *device(void)
{
    return on_cuda() ? &cuda_api : &opencl_api;
}

/* For tests of queues and streams that need no kernels but those for 3D spheres in a grid. They are
 * CUDA's everyday tests, under the tag `streams`. */
static inline TCase *add_stream_group(Suite *suite)
{
    TCase *group = add_group(suite, on_cuda() ? "small" : "medium");
    if (on_cuda()) tcase_set_tags(group, "small streams");
    return group;
}

#endif
