/* Loading modules, and launching their kernels. */
#define _POSIX_C_SOURCE 200809L

#include "driver.h"

#include <dlfcn.h>
#include <fenv.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KERNELS = 64, ARGUMENT_BYTES = 4096 };

struct CUfunc_st {
    CUmodule module;
    const Kernel *kernel;
};

struct CUmod_st {
    Object object;
    void *library; /* It is never closed, since the next context will want it again. */
    int function_count;
    struct CUfunc_st functions[MOST_KERNELS];
};

/* A CUBIN runs within its major version, and PTX on every later GPU. */
CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(forbid_in_any_capture());
    const bool is_ptx = strncmp(image, "compute_", strlen("compute_")) == 0;
    if (!is_ptx && strncmp(image, "sm_", strlen("sm_")) != 0) return CUDA_ERROR_INVALID_IMAGE;
    char *rest = NULL;
    const long target = strtol(strchr(image, '_') + 1, &rest, 10);
    if (target > stand_in.capability || (!is_ptx && target / 10 != stand_in.capability / 10))
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    void *library = dlopen(rest + 1, RTLD_NOW);
    if (!library) die(dlerror());
    *(const Machine **)dlsym(library, "machine") = &machine;
    *module = new_object(sizeof **module);
    (*module)->library = library;
    stand_in.loaded_ptx = is_ptx;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES);
    CHECK(check_object(module));
    destroy_object(&module->object);
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(check_object(module));
    char symbol[128];
    snprintf(symbol, sizeof symbol, "kernel_%s", name);
    const Kernel *kernel = dlsym(module->library, symbol);
    if (!kernel) return CUDA_ERROR_NOT_FOUND;
    if (module->function_count == MOST_KERNELS) die("a module has too many kernels");
    *function = &module->functions[module->function_count++];
    **function = (struct CUfunc_st){module, kernel};
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    BEGIN_CALL(IN_CONTEXT);
    if (!function) return CUDA_ERROR_INVALID_HANDLE;
    CHECK(check_object(function->module));
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) return CUDA_ERROR_INVALID_VALUE;
    *value = MOST_THREADS;
    return CUDA_SUCCESS;
}

typedef struct {
    Command command;
    CUfunction function;
    unsigned blocks, threads, blocks_done;
    alignas(max_align_t) char arguments[ARGUMENT_BYTES];
} Launch;

static void find_arguments(Launch *launch, void **arguments)
{
    const size_t unit = alignof(max_align_t);
    size_t offset = 0;
    for (const unsigned *bytes = launch->function->kernel->parameter_bytes; *bytes; bytes++) {
        *arguments++ = launch->arguments + offset;
        offset += (*bytes + unit - 1) / unit * unit;
        if (offset > ARGUMENT_BYTES) die("a kernel has too many bytes of arguments");
    }
}

/* The last block runs first, since nothing may depend on their order. The calling thread's rounding
 * and flushing do not reach a GPU. */
static bool run_launch(Command *command)
{
    Launch *launch = (Launch *)command;
    const Kernel *kernel = launch->function->kernel;
    if (!launch->function->module->object.is_live) die("a queued kernel's module was unloaded");
    void *arguments[MOST_PARAMETERS];
    find_arguments(launch, arguments);
    if (kernel->shared_begin)
        memset(kernel->shared_begin, POISON, (size_t)(kernel->shared_end - kernel->shared_begin));
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    machine.grid.x = launch->blocks;
    do {
        machine.block.x = launch->blocks - ++launch->blocks_done;
        run_block(kernel, arguments, launch->threads);
    } while (launch->blocks_done < launch->blocks && !is_out_of_time());
    fesetenv(&callers);
    return launch->blocks_done == launch->blocks;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **values, void **extra)
{
    BEGIN_CALL(IN_CONTEXT);
    if (!function) return CUDA_ERROR_INVALID_HANDLE;
    CHECK(check_object(function->module));
    CHECK(resolve_stream(&stream));
    if (grid_x == 0 || grid_x > INT32_MAX || block_x == 0 || block_x > MOST_THREADS)
        return CUDA_ERROR_INVALID_VALUE;
    if (grid_y * grid_z * block_y * block_z != 1 || block_x % WARP_LANES || shared_bytes || extra)
        die("it launches only whole warps in one dimension, with static shared memory");
    Launch launch = {.command = {.bytes = sizeof launch, .run = run_launch},
                     .function = function,
                     .blocks = grid_x,
                     .threads = block_x};
    void *copies[MOST_PARAMETERS] = {NULL};
    find_arguments(&launch, copies);
    for (int k = 0; k < MOST_PARAMETERS && copies[k]; k++)
        memcpy(copies[k], values[k], function->kernel->parameter_bytes[k]);
    return enqueue(stream, &launch.command);
}
