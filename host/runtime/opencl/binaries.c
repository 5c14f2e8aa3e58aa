#include "binaries.h"

#include <string.h>

bool npr_gains_from_cache(const npr_device_info *info)
{
    return !strstr(info->platform, "Portable Computing Language");
}

cl_program npr_load_program(Engine *engine, CacheEntry entry, const char *options)
{
    const Device *device = engine->device;
    const Binary binary = npr_read_cached(engine, entry);
    if (!binary.bytes) return NULL;
    const unsigned char *bytes = binary.bytes;
    cl_program program = device->cl.clCreateProgramWithBinary(device->context, 1, &device->id,
                                                              &binary.size, &bytes, NULL, NULL);
    npr_release_binary(engine, binary);
    if (!program ||
        device->cl.clBuildProgram(program, 1, &device->id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    device->cl.clReleaseProgram(program);
    return NULL;
}

#define MOST_DEVICES 64

/* A program has a binary for each device of its context, which may be the caller's. Those for which
 * it was not built are empty. */
void npr_store_program(Engine *engine, CacheEntry entry, cl_program program)
{
    const OpenCL *cl = &((const Device *)engine->device)->cl;
    size_t sizes[MOST_DEVICES] = {0};
    unsigned char *places[MOST_DEVICES] = {NULL};
    size_t length = 0;
    if (cl->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &length) !=
        CL_SUCCESS)
        return;
    size_t built = 0;
    size_t built_count = 0;
    for (size_t k = 0; k < MOST_DEVICES; k++) {
        if (sizes[k]) built = k;
        built_count += sizes[k] > 0;
    }
    const Binary binary = npr_new_binary(engine, built_count == 1 ? sizes[built] : 0);
    places[built] = binary.bytes;
    if (binary.bytes &&
        cl->clGetProgramInfo(program, CL_PROGRAM_BINARIES, length / sizeof *sizes * sizeof *places,
                             places, NULL) == CL_SUCCESS)
        npr_store_cached(entry, binary);
    npr_release_binary(engine, binary);
}
