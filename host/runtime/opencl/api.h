/* The part of OpenCL 1.2 that the library calls, so that it builds where there are no OpenCL
 * headers. tests/opencl_api.c checks all of it against Khronos's. */
#ifndef NPR_API_H
#define NPR_API_H

#include <stddef.h>
#include <stdint.h>

typedef int32_t cl_int;
typedef uint32_t cl_uint, cl_device_info;
typedef uint64_t cl_ulong, cl_device_type, cl_device_fp_config, cl_mem_flags,
    cl_command_queue_properties;

typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;

/* NOLINTBEGIN(bugprone-macro-parentheses): spelt as Khronos's, so that the two can be compared. */
#define CL_SUCCESS 0
#define CL_DEVICE_NOT_AVAILABLE -2
#define CL_COMPILER_NOT_AVAILABLE -3
#define CL_MEM_OBJECT_ALLOCATION_FAILURE -4
#define CL_OUT_OF_RESOURCES -5
#define CL_OUT_OF_HOST_MEMORY -6
#define CL_BUILD_PROGRAM_FAILURE -11
#define CL_MAP_FAILURE -12
#define CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST -14
#define CL_INVALID_COMMAND_QUEUE -36
#define CL_INVALID_MEM_OBJECT -38
#define CL_INVALID_BUILD_OPTIONS -43
#define CL_INVALID_WORK_GROUP_SIZE -54
#define CL_INVALID_EVENT_WAIT_LIST -57
#define CL_INVALID_BUFFER_SIZE -61

#define CL_DEVICE_AVAILABLE 0x1027
#define CL_DEVICE_COMPILER_AVAILABLE 0x1028
#define CL_DEVICE_DOUBLE_FP_CONFIG 0x1032
#define CL_DEVICE_GLOBAL_MEM_SIZE 0x101F
#define CL_DEVICE_HOST_UNIFIED_MEMORY 0x1035
#define CL_DEVICE_MAX_CLOCK_FREQUENCY 0x100C
#define CL_DEVICE_MAX_COMPUTE_UNITS 0x1002
#define CL_DEVICE_MAX_MEM_ALLOC_SIZE 0x1010
#define CL_DEVICE_MAX_WORK_GROUP_SIZE 0x1004
#define CL_DEVICE_NAME 0x102B
#define CL_DEVICE_OPENCL_C_VERSION 0x103D
#define CL_DEVICE_PLATFORM 0x1031
#define CL_DEVICE_TYPE 0x1000
#define CL_DRIVER_VERSION 0x102D
#define CL_EVENT_COMMAND_EXECUTION_STATUS 0x11D3
#define CL_KERNEL_WORK_GROUP_SIZE 0x11B0
#define CL_MEM_CONTEXT 0x1106
#define CL_MEM_SIZE 0x1102
#define CL_PLATFORM_NAME 0x0902
#define CL_PROFILING_COMMAND_END 0x1283
#define CL_PROFILING_COMMAND_START 0x1282
#define CL_PROGRAM_BINARIES 0x1166
#define CL_PROGRAM_BINARY_SIZES 0x1165
#define CL_PROGRAM_BUILD_LOG 0x1183
#define CL_QUEUE_CONTEXT 0x1090
#define CL_QUEUE_DEVICE 0x1091
#define CL_QUEUE_PROPERTIES 0x1093

#define CL_FALSE 0
#define CL_DEVICE_TYPE_GPU (1 << 2)
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFF
#define CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE (1 << 0)
#define CL_QUEUE_PROFILING_ENABLE (1 << 1)
#define CL_MEM_READ_WRITE (1 << 0)
#define CL_MEM_READ_ONLY (1 << 2)
#define CL_MEM_USE_HOST_PTR (1 << 3)
#define CL_MEM_ALLOC_HOST_PTR (1 << 4)
#define CL_MAP_READ (1 << 0)
#define CL_MAP_WRITE (1 << 1)
#define CL_COMPLETE 0x0
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef _WIN32
#define OPENCL_CALL __stdcall
#else
#define OPENCL_CALL
#endif

typedef void(OPENCL_CALL *ContextCallback)(const char *, const void *, size_t, void *);
typedef void(OPENCL_CALL *BuildCallback)(cl_program, void *);

/* The last parameters of a question, and of a command. */
#define ASKED cl_uint, size_t, void *, size_t *
#define QUEUED cl_uint, const cl_event *, cl_event *

/* Calls F(result, name, parameters...) for each. */
#define OPENCL_FUNCTIONS(F)                                                                        \
    F(cl_int, clGetPlatformIDs, cl_uint, cl_platform_id *, cl_uint *)                              \
    F(cl_int, clGetPlatformInfo, cl_platform_id, ASKED)                                            \
    F(cl_int, clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)  \
    F(cl_int, clGetDeviceInfo, cl_device_id, ASKED)                                                \
    F(cl_context, clCreateContext, const intptr_t *, cl_uint, const cl_device_id *,                \
      ContextCallback, void *, cl_int *)                                                           \
    F(cl_int, clRetainContext, cl_context)                                                         \
    F(cl_int, clReleaseContext, cl_context)                                                        \
    F(cl_command_queue, clCreateCommandQueue, cl_context, cl_device_id,                            \
      cl_command_queue_properties, cl_int *)                                                       \
    F(cl_int, clRetainCommandQueue, cl_command_queue)                                              \
    F(cl_int, clReleaseCommandQueue, cl_command_queue)                                             \
    F(cl_int, clGetCommandQueueInfo, cl_command_queue, ASKED)                                      \
    F(cl_mem, clCreateBuffer, cl_context, cl_mem_flags, size_t, void *, cl_int *)                  \
    F(cl_int, clReleaseMemObject, cl_mem)                                                          \
    F(cl_int, clGetMemObjectInfo, cl_mem, ASKED)                                                   \
    F(cl_program, clCreateProgramWithSource, cl_context, cl_uint, const char **, const size_t *,   \
      cl_int *)                                                                                    \
    F(cl_program, clCreateProgramWithBinary, cl_context, cl_uint, const cl_device_id *,            \
      const size_t *, const unsigned char **, cl_int *, cl_int *)                                  \
    F(cl_int, clGetProgramInfo, cl_program, ASKED)                                                 \
    F(cl_int, clBuildProgram, cl_program, cl_uint, const cl_device_id *, const char *,             \
      BuildCallback, void *)                                                                       \
    F(cl_int, clGetProgramBuildInfo, cl_program, cl_device_id, ASKED)                              \
    F(cl_int, clReleaseProgram, cl_program)                                                        \
    F(cl_kernel, clCreateKernel, cl_program, const char *, cl_int *)                               \
    F(cl_int, clSetKernelArg, cl_kernel, cl_uint, size_t, const void *)                            \
    F(cl_int, clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, ASKED)                            \
    F(cl_int, clReleaseKernel, cl_kernel)                                                          \
    F(cl_int, clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint, const size_t *,        \
      const size_t *, const size_t *, QUEUED)                                                      \
    F(cl_int, clEnqueueReadBuffer, cl_command_queue, cl_mem, cl_uint, size_t, size_t, void *,      \
      QUEUED)                                                                                      \
    F(cl_int, clEnqueueWriteBuffer, cl_command_queue, cl_mem, cl_uint, size_t, size_t,             \
      const void *, QUEUED)                                                                        \
    F(cl_int, clEnqueueCopyBuffer, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,       \
      QUEUED)                                                                                      \
    F(void *, clEnqueueMapBuffer, cl_command_queue, cl_mem, cl_uint, cl_ulong, size_t, size_t,     \
      QUEUED, cl_int *)                                                                            \
    F(cl_int, clEnqueueUnmapMemObject, cl_command_queue, cl_mem, void *, QUEUED)                   \
    F(cl_int, clEnqueueMarkerWithWaitList, cl_command_queue, QUEUED)                               \
    F(cl_int, clEnqueueBarrierWithWaitList, cl_command_queue, QUEUED)                              \
    F(cl_int, clWaitForEvents, cl_uint, const cl_event *)                                          \
    F(cl_int, clGetEventInfo, cl_event, ASKED)                                                     \
    F(cl_int, clGetEventProfilingInfo, cl_event, ASKED)                                            \
    F(cl_int, clReleaseEvent, cl_event)                                                            \
    F(cl_int, clFlush, cl_command_queue)                                                           \
    F(cl_int, clFinish, cl_command_queue)

#define OPENCL_MEMBER(result, name, ...) result(OPENCL_CALL *(name))(__VA_ARGS__);

typedef struct {
    OPENCL_FUNCTIONS(OPENCL_MEMBER)
} OpenCL;

#endif
