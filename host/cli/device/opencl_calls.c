#include "opencl_calls.h"

#include "symbols.h"

opencl_functions opencl;

bool opencl_load(failure *why)
{
#define OPENCL_SYMBOL(name) {"cl" #name, (void **)&opencl.name},
    static const symbol SYMBOLS[] = {OPENCL_FUNCTIONS(OPENCL_SYMBOL)};
    return symbols_load("libOpenCL.so.1", SYMBOLS, COUNT_OF(SYMBOLS), why);
}

bool opencl_check(cl_int error, const char *action, failure *why)
{
    if (error == CL_SUCCESS) return true;
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_INVALID_BUFFER_SIZE ||
        error == CL_OUT_OF_HOST_MEMORY)
        return FAIL_WITH(why, STATUS_MEMORY, "cannot %s: out of memory", action);
    return FAIL_WITH(why, STATUS_RESOURCE, "cannot %s: OpenCL error %d", action, error);
}
