/* This compiles only if the library's own declarations of OpenCL agree with Khronos's: a constant
 * or a type may be defined twice only in the same way. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "../host/runtime/opencl/api.h"

#define REAL_FUNCTION(result, name, ...) name,

const OpenCL khronos = {OPENCL_FUNCTIONS(REAL_FUNCTION)};
