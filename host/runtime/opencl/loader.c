#include "loader.h"

#include "base/numbers.h"
#include "base/system.h"

#if defined(_WIN32)
#define LOADER_NAME "OpenCL.dll"
#elif defined(__APPLE__)
#define LOADER_NAME "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#else
#define LOADER_NAME "libOpenCL.so.1"
#endif

#define OPENCL_SYMBOL(result, name, ...) {#name, offsetof(OpenCL, name)},

bool npr_load_opencl(OpenCL *cl)
{
    static const Symbol symbols[] = {OPENCL_FUNCTIONS(OPENCL_SYMBOL)};
    void *loader = npr_open_library(LOADER_NAME);
    return loader && npr_find_symbols(loader, symbols, LENGTH(symbols), cl);
}

#define NAME(error)                                                                                \
    case error:                                                                                    \
        return #error

/* Those that a correct call can meet. */
const char *npr_error_name(cl_int error)
{
    switch (error) {
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_BUILD_PROGRAM_FAILURE);
        NAME(CL_MAP_FAILURE);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_MEM_OBJECT);
        NAME(CL_INVALID_EVENT_WAIT_LIST);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_INVALID_BUILD_OPTIONS);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_BUFFER_SIZE);
    default:
        return "an OpenCL error";
    }
}
