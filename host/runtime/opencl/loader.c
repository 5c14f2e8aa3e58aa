#include "loader.h"

#include "base/numbers.h"
#include "base/system.h"

#include <string.h>

#define ENTRY(result, name, ...) {#name, offsetof(OpenCL, name)},

static const struct {
    const char *name;
    size_t offset;
} FUNCTIONS[] = {OPENCL_FUNCTIONS(ENTRY)};

bool npr_load_opencl(OpenCL *cl)
{
    void *loader = npr_open_loader();
    for (size_t k = 0; loader && k < LENGTH(FUNCTIONS); k++) {
        void *function = npr_find_symbol(loader, FUNCTIONS[k].name);
        if (!function) return false;
        memcpy((char *)cl + FUNCTIONS[k].offset, &function, sizeof function);
    }
    return loader != NULL;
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
