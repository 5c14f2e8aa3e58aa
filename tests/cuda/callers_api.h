/* What the tests and the stand-ins need of CUDA beyond the library's own part of it. check_api.c
 * compares it with NVIDIA's headers. */
#ifndef TESTS_CALLERS_API_H
#define TESTS_CALLERS_API_H

#include "../../host/runtime/cuda/cuda_api.h"

typedef struct CUgraph_st *CUgraph;
typedef struct CUgraphExec_st *CUgraphExec;

#define CALLERS_ERRORS(C)                                                                          \
    C(CUDA_ERROR_NOT_INITIALIZED, 3)                                                               \
    C(CUDA_ERROR_NO_DEVICE, 100)                                                                   \
    C(CUDA_ERROR_INVALID_DEVICE, 101)                                                              \
    C(CUDA_ERROR_INVALID_IMAGE, 200)                                                               \
    C(CUDA_ERROR_INVALID_CONTEXT, 201)                                                             \
    C(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                                           \
    C(CUDA_ERROR_INVALID_HANDLE, 400)                                                              \
    C(CUDA_ERROR_ILLEGAL_STATE, 401)                                                               \
    C(CUDA_ERROR_NOT_FOUND, 500)                                                                   \
    C(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                                             \
    C(CUDA_ERROR_CONTEXT_IS_DESTROYED, 709)                                                        \
    C(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, 900)                                                  \
    C(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, 901)                                                  \
    C(CUDA_ERROR_STREAM_CAPTURE_ISOLATION, 905)                                                    \
    C(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, 906)                                                     \
    C(CUDA_ERROR_CAPTURED_EVENT, 907)                                                              \
    C(CUDA_ERROR_UNKNOWN, 999)

#define CALLERS_CONSTANTS(C)                                                                       \
    CALLERS_ERRORS(C)                                                                              \
    C(CU_STREAM_DEFAULT, 0)                                                                        \
    C(CU_STREAM_CAPTURE_STATUS_ACTIVE, 1)                                                          \
    C(CU_STREAM_CAPTURE_STATUS_INVALIDATED, 2)                                                     \
    C(CU_STREAM_CAPTURE_MODE_GLOBAL, 0)                                                            \
    C(CU_STREAM_WAIT_VALUE_GEQ, 0)                                                                 \
    C(CU_POINTER_ATTRIBUTE_CONTEXT, 1)                                                             \
    C(CU_MEMORYTYPE_HOST, 1)                                                                       \
    C(CU_MEM_ATTACH_GLOBAL, 1)                                                                     \
    C(NVRTC_ERROR_OUT_OF_MEMORY, 1)                                                                \
    C(NVRTC_ERROR_INVALID_PROGRAM, 4)                                                              \
    C(NVRTC_ERROR_INVALID_OPTION, 5)                                                               \
    C(NVRTC_ERROR_COMPILATION, 6)

#ifndef CUDA_VERSION
enum { CALLERS_CONSTANTS(AS_ENUMERATOR) };
#endif

#define CALLERS_FUNCTIONS(F)                                                                       \
    F(cuCtxCreate_v2, CUcontext *, unsigned, CUdevice)                                             \
    F(cuCtxDestroy_v2, CUcontext)                                                                  \
    F(cuCtxSetCurrent, CUcontext)                                                                  \
    F(cuCtxSynchronize, void)                                                                      \
    F(cuStreamWaitEvent, CUstream, CUevent, unsigned)                                              \
    F(cuStreamWaitValue32_v2, CUstream, CUdeviceptr, uint32_t, unsigned)                           \
    F(cuStreamBeginCapture_v2, CUstream, CUstreamCaptureMode)                                      \
    F(cuStreamEndCapture, CUstream, CUgraph *)                                                     \
    F(cuGraphInstantiateWithFlags, CUgraphExec *, CUgraph, unsigned long long)                     \
    F(cuGraphLaunch, CUgraphExec, CUstream)                                                        \
    F(cuGraphDestroy, CUgraph)                                                                     \
    F(cuGraphExecDestroy, CUgraphExec)                                                             \
    F(cuMemAllocManaged, CUdeviceptr *, size_t, unsigned)                                          \
    F(cuMemcpyHtoD_v2, CUdeviceptr, const void *, size_t)                                          \
    F(cuMemcpyDtoH_v2, void *, CUdeviceptr, size_t)

typedef struct {
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
    CALLERS_FUNCTIONS(DRIVER_MEMBER)
} CallersDriver;

#endif
