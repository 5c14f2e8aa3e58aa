#define _POSIX_C_SOURCE 200809L

#include "configuration.h"

#include <check.h>
#include <dlfcn.h>
#include <stdlib.h>

#ifdef _WIN32
#define setenv(name, value, replaces) _putenv_s(name, value)
#endif

const configuration configurations[] = {
    {"portable", NPR_BACKEND_CPU, .simd = NPR_SIMD_PORTABLE},
    {"avx2", NPR_BACKEND_CPU, .simd = NPR_SIMD_AVX2},
    {"avx512", NPR_BACKEND_CPU, .simd = NPR_SIMD_AVX512},
    /* Chunks are small, so that small scenes reach every thread. */
    {"threads", NPR_BACKEND_CPU, .threads = 16, .tuning = "least_chunk=16"},
    {"opencl-cpu", NPR_BACKEND_OPENCL, .kernels = NPR_KERNELS_CPU},
    {"opencl-gpu", NPR_BACKEND_OPENCL, .kernels = NPR_KERNELS_GPU},
    {"cuda", NPR_BACKEND_CUDA, .kernels = NPR_KERNELS_GPU},
    {0},
};

static const configuration *current;
static npr_context *shared;

/* Asks the machine, so that a library which wrongly refuses a configuration fails its tests. */
bool configuration_runs_here(const configuration *c)
{
    if (c->backend == NPR_BACKEND_CUDA) return dlopen("libcuda.so.1", RTLD_LAZY);
#if defined(__x86_64__) && !defined(WITHOUT_AVX2)
    if (c->simd == NPR_SIMD_AVX2) return __builtin_cpu_supports("avx2");
#endif
#if defined(__x86_64__) && !defined(WITHOUT_AVX512)
    if (c->simd == NPR_SIMD_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl");
#endif
    return c->simd != NPR_SIMD_AVX2 && c->simd != NPR_SIMD_AVX512;
}

void configuration_begin(const configuration *c)
{
    setenv("NEARPAIRS_CACHE", "off", true); /* No test may write to the user's own cache. */
    current = c;
}

void configuration_end(void)
{
    npr_context_destroy(shared);
    shared = NULL;
}

npr_context_options context_options(void)
{
    const char *tuning = getenv("NEARPAIRS_TEST_TUNING");
    return (npr_context_options){
        .size = sizeof(npr_context_options),
        .backend = current->backend,
        .kernels = current->kernels,
        .simd = current->simd,
        .device = on_a_device() ? getenv("NEARPAIRS_TEST_DEVICE") : NULL,
        .tuning = tuning ? tuning : current->tuning,
        .threads = current->threads,
    };
}

bool on_a_device(void)
{
    return current->backend != NPR_BACKEND_CPU;
}

bool on_cuda(void)
{
    return current->backend == NPR_BACKEND_CUDA;
}

bool on_opencl(void)
{
    return current->backend == NPR_BACKEND_OPENCL;
}

npr_context *open_context(npr_context_options options)
{
    npr_context *context = NULL;
    npr_status status = npr_context_create(&options, &context);
    ck_assert_msg(status == NPR_OK, "no context (status %d): %s", status, npr_message(context));
    return context;
}

npr_context *shared_context(void)
{
    if (!shared) shared = open_context(context_options());
    return shared;
}

uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    if (!text) return otherwise;
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    ck_assert_msg(end != text && *end == '\0', "%s is not a number: %s", name, text);
    return value;
}
