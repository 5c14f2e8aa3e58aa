/* The few OpenCL functions that `bench` calls itself. */
#ifndef NEARPAIRS_OPENCL_CALLS_H
#define NEARPAIRS_OPENCL_CALLS_H

#include "failure.h"

#include <nearpairs_cl.h>

#define OPENCL_FUNCTIONS(X)                                                                        \
    X(CreateBuffer)                                                                                \
    X(CreateCommandQueue)                                                                          \
    X(CreateContext)                                                                               \
    X(CreateSubDevices)                                                                            \
    X(EnqueueCopyBuffer)                                                                           \
    X(EnqueueFillBuffer)                                                                           \
    X(EnqueueReadBuffer)                                                                           \
    X(EnqueueWriteBuffer)                                                                          \
    X(Finish)                                                                                      \
    X(GetCommandQueueInfo)                                                                         \
    X(ReleaseCommandQueue)                                                                         \
    X(ReleaseContext)                                                                              \
    X(ReleaseMemObject)

#define OPENCL_MEMBER(name) __typeof__(cl##name) *(name);
typedef struct opencl_functions {
    OPENCL_FUNCTIONS(OPENCL_MEMBER)
} opencl_functions;

/* Filled by opencl_load, which may be called any number of times. */
extern opencl_functions opencl;

bool opencl_load(failure *why);

/* `action` completes "cannot ...". */
bool opencl_check(cl_int error, const char *action, failure *why);

#endif
