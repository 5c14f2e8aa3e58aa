/* The parts of the CUDA driver API and of NVRTC that the library calls, so that it builds where
 * there are no CUDA headers. tests/cuda/check_api.c compares all of it with NVIDIA's. */
#ifndef NPR_CUDA_API_H
#define NPR_CUDA_API_H

#include <stddef.h>
#include <stdint.h>

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct _nvrtcProgram *nvrtcProgram;

/* Calls C(name, value) for each. */
#define CUDA_CONSTANTS(C)                                                                          \
    C(CUDA_SUCCESS, 0)                                                                             \
    C(CUDA_ERROR_INVALID_VALUE, 1)                                                                 \
    C(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                 \
    C(CUDA_ERROR_NOT_READY, 600)                                                                   \
    C(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                                                          \
    C(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
    C(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                                                          \
    C(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    C(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                            \
    C(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 115)                                             \
    C(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)                                                         \
    C(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8)                                                          \
    C(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                                                      \
    C(CU_MEMORYTYPE_DEVICE, 2)                                                                     \
    C(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                  \
    C(CU_STREAM_NON_BLOCKING, 1)                                                                   \
    C(CU_STREAM_CAPTURE_STATUS_NONE, 0)                                                            \
    C(CU_STREAM_CAPTURE_MODE_RELAXED, 2)                                                           \
    C(CU_EVENT_DEFAULT, 0)                                                                         \
    C(CU_EVENT_DISABLE_TIMING, 2)                                                                  \
    C(NVRTC_SUCCESS, 0)

#ifndef CUDA_VERSION /* NVIDIA's own headers, where they come first, have all these. */
typedef unsigned CUresult, CUdevice_attribute, CUpointer_attribute, CUfunction_attribute,
    CUstreamCaptureStatus, CUstreamCaptureMode, nvrtcResult;
#define AS_ENUMERATOR(name, value) name = (value),
enum { CUDA_CONSTANTS(AS_ENUMERATOR) };
#endif

/* Calls F(symbol, parameters...) for each. All return a CUresult. */
#define DRIVER_FUNCTIONS(F)                                                                        \
    F(cuInit, unsigned)                                                                            \
    F(cuDriverGetVersion, int *)                                                                   \
    F(cuGetErrorName, CUresult, const char **)                                                     \
    F(cuDeviceGetCount, int *)                                                                     \
    F(cuDeviceGet, CUdevice *, int)                                                                \
    F(cuDeviceGetName, char *, int, CUdevice)                                                      \
    F(cuDeviceTotalMem_v2, size_t *, CUdevice)                                                     \
    F(cuDeviceGetAttribute, int *, CUdevice_attribute, CUdevice)                                   \
    F(cuDevicePrimaryCtxRetain, CUcontext *, CUdevice)                                             \
    F(cuDevicePrimaryCtxRelease_v2, CUdevice)                                                      \
    F(cuCtxPushCurrent_v2, CUcontext)                                                              \
    F(cuCtxPopCurrent_v2, CUcontext *)                                                             \
    F(cuCtxGetCurrent, CUcontext *)                                                                \
    F(cuCtxGetDevice, CUdevice *)                                                                  \
    F(cuStreamCreate, CUstream *, unsigned)                                                        \
    F(cuStreamDestroy_v2, CUstream)                                                                \
    F(cuStreamGetCtx, CUstream, CUcontext *)                                                       \
    F(cuStreamQuery, CUstream)                                                                     \
    F(cuStreamSynchronize, CUstream)                                                               \
    F(cuStreamIsCapturing, CUstream, CUstreamCaptureStatus *)                                      \
    F(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode *)                                    \
    F(cuMemAllocAsync, CUdeviceptr *, size_t, CUstream)                                            \
    F(cuMemFreeAsync, CUdeviceptr, CUstream)                                                       \
    F(cuMemAlloc_v2, CUdeviceptr *, size_t)                                                        \
    F(cuMemFree_v2, CUdeviceptr)                                                                   \
    F(cuMemAllocHost_v2, void **, size_t)                                                          \
    F(cuMemFreeHost, void *)                                                                       \
    F(cuMemcpyHtoDAsync_v2, CUdeviceptr, const void *, size_t, CUstream)                           \
    F(cuMemcpyDtoHAsync_v2, void *, CUdeviceptr, size_t, CUstream)                                 \
    F(cuMemcpyDtoDAsync_v2, CUdeviceptr, CUdeviceptr, size_t, CUstream)                            \
    F(cuMemsetD32Async, CUdeviceptr, unsigned, size_t, CUstream)                                   \
    F(cuPointerGetAttribute, void *, CUpointer_attribute, CUdeviceptr)                             \
    F(cuModuleLoadData, CUmodule *, const void *)                                                  \
    F(cuModuleUnload, CUmodule)                                                                    \
    F(cuModuleGetFunction, CUfunction *, CUmodule, const char *)                                   \
    F(cuFuncGetAttribute, int *, CUfunction_attribute, CUfunction)                                 \
    F(cuLaunchKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,      \
      unsigned, CUstream, void **, void **)                                                        \
    F(cuEventCreate, CUevent *, unsigned)                                                          \
    F(cuEventRecord, CUevent, CUstream)                                                            \
    F(cuEventQuery, CUevent)                                                                       \
    F(cuEventSynchronize, CUevent)                                                                 \
    F(cuEventElapsedTime, float *, CUevent, CUevent)                                               \
    F(cuEventDestroy_v2, CUevent)

/* Likewise. All return an nvrtcResult. */
#define NVRTC_FUNCTIONS(F)                                                                         \
    F(nvrtcGetNumSupportedArchs, int *)                                                            \
    F(nvrtcVersion, int *, int *)                                                                  \
    F(nvrtcGetSupportedArchs, int *)                                                               \
    F(nvrtcCreateProgram, nvrtcProgram *, const char *, const char *, int, const char *const *,    \
      const char *const *)                                                                         \
    F(nvrtcCompileProgram, nvrtcProgram, int, const char *const *)                                 \
    F(nvrtcGetProgramLogSize, nvrtcProgram, size_t *)                                              \
    F(nvrtcGetProgramLog, nvrtcProgram, char *)                                                    \
    F(nvrtcGetCUBINSize, nvrtcProgram, size_t *)                                                   \
    F(nvrtcGetCUBIN, nvrtcProgram, char *)                                                         \
    F(nvrtcGetPTXSize, nvrtcProgram, size_t *)                                                     \
    F(nvrtcGetPTX, nvrtcProgram, char *)                                                           \
    F(nvrtcDestroyProgram, nvrtcProgram *)

#define DRIVER_MEMBER(name, ...) CUresult (*(name))(__VA_ARGS__);
#define NVRTC_MEMBER(name, ...) nvrtcResult (*(name))(__VA_ARGS__);

typedef struct {
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
} Driver;

typedef struct {
    NVRTC_FUNCTIONS(NVRTC_MEMBER)
} Nvrtc;

#endif
