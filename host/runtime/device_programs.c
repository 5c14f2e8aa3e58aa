#include "device_programs.h"

#include <inttypes.h>
#include <stdio.h>

/* cmake/embed_program.cmake writes these. */
extern const unsigned char npr_cpu_common[], npr_cpu_grid[], npr_cpu_rows[], npr_cpu_bvh[],
    npr_cpu_neighbourhoods[], npr_gpu_common[], npr_gpu_grid[], npr_gpu_rows[], npr_gpu_bvh[],
    npr_gpu_neighbourhoods[];

const char *npr_source_of(Profile profile, ProgramKind kind)
{
    static const unsigned char *const sources[2][PROGRAM_KINDS] = {
        {npr_cpu_common, npr_cpu_grid, npr_cpu_rows, npr_cpu_bvh, npr_cpu_neighbourhoods},
        {npr_gpu_common, npr_gpu_grid, npr_gpu_rows, npr_gpu_bvh, npr_gpu_neighbourhoods}};
    return (const char *)sources[profile == PROFILE_GPU][kind];
}

static void define(Defines *defines, const char *name, uint32_t value)
{
    snprintf(defines->options[defines->count++], sizeof *defines->options, "-D%s=%" PRIu32, name,
             value);
}

Defines npr_defines_for(const Tuning *tuning, KernelVariant variant)
{
    Defines defines = {0};
    define(&defines, "DIMS", dims_of(variant));
    define(&defines, "BOXES", is_boxes(variant));
    define(&defines, "FLOAT64", (variant & VARIANT_FLOAT64) != 0);
    define(&defines, "ANY_SPACE", (variant & VARIANT_IN_SPACE) != 0);
    if (tuning->profile != PROFILE_GPU) return defines;
    define(&defines, "GROUP_SIZE", tuning->group_size);
    define(&defines, "SORT_ITEMS", tuning->sort_items);
    define(&defines, "GATHER_ITEMS", tuning->gather_items);
    define(&defines, "HIT_SLOTS", tuning->hit_slots);
    define(&defines, "SOLO_TESTS", tuning->solo_tests);
    define(&defines, "WARP_PTX", tuning->warp_ptx);
    return defines;
}
