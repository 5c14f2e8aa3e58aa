#include "instruction_sets.h"

#include "processor.h"
#include "runtime/built_programs.h"
#include "runtime/kernel_table.h"
#include "runtime/left_out.h"

#include <stdio.h>

/* The host tests for a periodic space as it runs, so that bit has no programs of its own. */
const HostProgram *npr_host_program(npr_simd simd, ProgramKind kind, KernelVariant variant)
{
    return npr_host_programs[simd][kind][kind == PROGRAM_COMMON ? 0 : variant & ~VARIANT_IN_SPACE];
}

/* The program for rows has one lane, so it also has the grid's kernels that need no more. */
HostKernel npr_host_kernel(npr_simd simd, KernelId kernel, KernelVariant variant)
{
    const HostKernel own =
        npr_host_program(simd, npr_kernel_table[kernel].program, variant)->kernels[kernel];
    return own ? own : npr_host_program(simd, PROGRAM_ROWS, variant)->kernels[kernel];
}

static bool is_built(npr_simd simd)
{
    return npr_host_program(simd, PROGRAM_COMMON, 0) != NULL;
}

npr_simd npr_narrowed(npr_simd simd, npr_simd most)
{
    for (; most < simd && most >= NPR_SIMD_PORTABLE; most--) {
        if (is_built(most)) return most;
    }
    return simd;
}

npr_status npr_choose_instruction_set(Engine *engine, npr_simd asked)
{
    static const char *const names[] = {
        [NPR_SIMD_PORTABLE] = "portable", [NPR_SIMD_AVX2] = "AVX2", [NPR_SIMD_AVX512] = "AVX-512"};
    npr_simd simd = asked ? asked : npr_widest_simd();
    while (!asked && simd > NPR_SIMD_PORTABLE && !is_built(simd)) simd--;
    if (simd == NPR_SIMD_PORTABLE && !is_built(simd))
        return refuse_left_out(engine, "the portable variant", "NPR_WITH_PORTABLE");
    if (!is_built(simd)) {
        return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                    "this build of the library has no %s, which needs x86-64 and a place in the "
                    "CMake option NPR_VECTOR_VARIANTS",
                    names[simd]);
    }
    if (simd > npr_widest_simd())
        return FAIL(engine, NPR_ERROR_UNAVAILABLE, "this processor has no %s", names[simd]);
    engine->info = (npr_device_info){.compute_units = 1,
                                     .has_float64 = NPR_WITH_FLOAT64,
                                     .backend = NPR_BACKEND_CPU,
                                     .simd = simd};
    snprintf(engine->info.name, sizeof engine->info.name, "C path, %s", names[simd]);
    return NPR_OK;
}
