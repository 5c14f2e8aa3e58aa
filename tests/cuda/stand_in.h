/* What a test can set and see in the stand-ins for the CUDA driver and NVRTC. The driver exports it
 * under the name `stand_in`. It has two devices, or none if CUDA_VISIBLE_DEVICES is empty. */
#ifndef TESTS_STAND_IN_H
#define TESTS_STAND_IN_H

#include "callers_api.h"

#include <stdbool.h>

typedef struct {
    long live_objects; /* Allocations, streams, events, modules, programs, graphs and contexts. */
    long compilations; /* By NVRTC, so far. */
    long waits;        /* The calls so far that waited for a device or polled it. */

    /* If this is positive, each call counts it down, and the one that makes it zero fails. Calls
     * that only release something do not count. */
    long calls_until_failure;
    CUresult failure;
    bool failure_is_sticky; /* Every later call in the current context fails too. */
    const char *failed_call;

    int driver_version; /* Such as 12080. */
    int capability;     /* Such as 90. */
    bool has_memory_pools;
    bool loaded_ptx; /* What the last module was. */
} StandIn;

#endif
