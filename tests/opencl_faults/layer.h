/* An OpenCL loader layer that makes a chosen call fail, counts the objects that are alive, and can
 * pose as other devices. The loader puts it between the library and the driver when OPENCL_LAYERS
 * names it. */
#ifndef TESTS_LAYER_H
#define TESTS_LAYER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct layer_state {
    uint64_t calls;
    uint64_t failing_call; /* Counted from 1; zero means none. */
    const char *failed_function;
    uint64_t buffers_created;
    uint64_t launches, timed_launches;
    uint64_t sources, binaries; /* That programs were created from. */
    /* Launches for which pocl would compile: a kernel's first, and its first of 2^16 work-items. */
    uint64_t first_launches;
    int64_t references; /* To contexts, queues, buffers, programs, kernels and events. */
    /* Unless NULL, the machine has only these GPUs: names from poses.c, with commas between. It
     * starts as NEARPAIRS_TEST_POSES. */
    const char *devices;
    bool refuses_binaries;
    size_t group_limit;         /* Unless zero, the largest work-group of */
    const char *limited_kernel; /* this kernel or, if NULL, of all. */
} layer_state;

extern layer_state layer;

#endif
