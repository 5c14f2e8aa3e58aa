/* The programs that this build has. CMake writes these tables from host/programs.cmake. */
#ifndef NPR_BUILT_PROGRAMS_H
#define NPR_BUILT_PROGRAMS_H

#include "host/host_program.h"

/* By instruction set, program and kernel variant. NULL for what was not built. */
extern const HostProgram
    *const npr_host_programs[NPR_SIMD_AVX512 + 1][PROGRAM_KINDS][VARIANT_IN_SPACE];

/* The text for a device's compiler. */
extern const unsigned char *const npr_device_sources[PROFILE_COUNT][PROGRAM_KINDS];

#endif
