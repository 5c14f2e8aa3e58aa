#include "instruction_sets.h"

#include "runtime/kernel_table.h"

#include <stdio.h>

/* Each program is named after its instruction set and its kernel variant. */
#define EACH_VARIANT(prefix)                                                                       \
    prefix##0, prefix##1, prefix##2, prefix##3, prefix##4, prefix##5, prefix##6, prefix##7
#define DECLARE_PROGRAMS(simd)                                                                     \
    extern const HostProgram npr_##simd##_common, EACH_VARIANT(npr_##simd##_grid_),                \
        EACH_VARIANT(npr_##simd##_bvh_), EACH_VARIANT(npr_##simd##_neighbourhoods_)
#define PROGRAMS_FOR(simd)                                                                         \
    {                                                                                              \
        [PROGRAM_COMMON] = {&npr_##simd##_common},                                                 \
        [PROGRAM_GRID] = {EACH_VARIANT(&npr_##simd##_grid_)},                                      \
        [PROGRAM_ROWS] = {EACH_VARIANT(&npr_rows_)},                                               \
        [PROGRAM_BVH] = {EACH_VARIANT(&npr_##simd##_bvh_)}, [PROGRAM_NEIGHBOURHOODS] = {           \
            EACH_VARIANT(&npr_##simd##_neighbourhoods_)                                            \
        }                                                                                          \
    }

extern const HostProgram EACH_VARIANT(npr_rows_);
DECLARE_PROGRAMS(portable);
DECLARE_PROGRAMS(avx2);
DECLARE_PROGRAMS(avx512);

static const HostProgram *const PROGRAMS[NPR_SIMD_AVX512 + 1][PROGRAM_KINDS][VARIANT_IN_SPACE] = {
    [NPR_SIMD_PORTABLE] = PROGRAMS_FOR(portable),
#ifdef NPR_HAS_AVX2
    [NPR_SIMD_AVX2] = PROGRAMS_FOR(avx2),
#endif
#ifdef NPR_HAS_AVX512
    [NPR_SIMD_AVX512] = PROGRAMS_FOR(avx512),
#endif
};

/* The host tests for a periodic space as it runs, so that bit has no programs of its own. */
const HostProgram *npr_host_program(npr_simd simd, ProgramKind kind, KernelVariant variant)
{
    return PROGRAMS[simd][kind][kind == PROGRAM_COMMON ? 0 : variant & ~VARIANT_IN_SPACE];
}

/* The program for rows has one lane, so it also has the grid's kernels that need no more. */
HostKernel npr_host_kernel(npr_simd simd, KernelId kernel, KernelVariant variant)
{
    const HostKernel own =
        npr_host_program(simd, npr_kernel_table[kernel].program, variant)->kernels[kernel];
    return own ? own : npr_host_program(simd, PROGRAM_ROWS, variant)->kernels[kernel];
}

/* These match the compiler options in host/CMakeLists.txt. */
static npr_simd widest_here(void)
{
#if defined(NPR_HAS_AVX2) || defined(NPR_HAS_AVX512)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return wide ? NPR_SIMD_AVX512 : NPR_SIMD_AVX2;
    }
#endif
    return NPR_SIMD_PORTABLE;
}

npr_status npr_choose_instruction_set(Engine *engine, npr_simd asked)
{
    static const char *const names[] = {
        [NPR_SIMD_PORTABLE] = "portable", [NPR_SIMD_AVX2] = "AVX2", [NPR_SIMD_AVX512] = "AVX-512"};
    npr_simd simd = asked ? asked : widest_here();
    while (!asked && simd > NPR_SIMD_PORTABLE && !PROGRAMS[simd][PROGRAM_GRID][0]) simd--;
    if (simd > widest_here() || !PROGRAMS[simd][PROGRAM_GRID][0])
        return FAIL(engine, NPR_ERROR_UNAVAILABLE, "this processor or build has no %s",
                    names[simd]);
    engine->info = (npr_device_info){
        .compute_units = 1, .has_float64 = true, .backend = NPR_BACKEND_CPU, .simd = simd};
    snprintf(engine->info.name, sizeof engine->info.name, "C path, %s", names[simd]);
    return NPR_OK;
}
