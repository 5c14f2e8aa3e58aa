#include "device_programs.h"

#include "built_programs.h"

#include <inttypes.h>
#include <stdio.h>

const char *npr_source_of(Profile profile, ProgramKind kind)
{
    return (const char *)npr_device_sources[profile][kind];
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
