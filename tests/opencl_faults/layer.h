/* An OpenCL loader layer that makes a chosen call fail, counts the objects that are alive, and can
 * disguise the device. The loader puts it between the library and the driver when OPENCL_LAYERS
 * names it. */
#ifndef TESTS_LAYER_H
#define TESTS_LAYER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct layer_state {
    uint64_t calls;
    uint64_t failing_call; /* Counted from 1; zero means none. */
    const char *failed_function;
    uint64_t buffers_created;
    int64_t references; /* To contexts, queues, buffers, programs, kernels and events. */
    bool poses_as_gpu_without_float64;
} layer_state;

extern layer_state layer;

#endif
