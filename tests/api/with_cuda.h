/* The caller's side of CUDA, beyond device_api.h. The driver is opened at run time, so it may be
 * NVIDIA's or the stand-in. */
#ifndef TESTS_WITH_CUDA_H
#define TESTS_WITH_CUDA_H

#include "../cuda/callers_api.h"
#include "device_api.h"

/* Initialised. */
const CallersDriver *driver(void);

/* Calls the driver, which must succeed. */
#define CU(function, ...) ck_assert_uint_eq(driver()->function(__VA_ARGS__), CUDA_SUCCESS)

CUcontext current_cuda_context(void);

/* Makes the CUDA context of this context's stream current until `leave`, and returns the stream. */
CUstream enter(const npr_context *context);
void leave(void);

static inline void *address_of(CUdeviceptr pointer)
{
    return (void *)(uintptr_t)pointer; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
