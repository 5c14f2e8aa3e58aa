/* A program of the cpu profile as C. The build compiles each for every kernel variant and
 * instruction set that it depends on, and names the result PROGRAM. */
#ifndef NPR_HOST_PROGRAM_H
#define NPR_HOST_PROGRAM_H

#include "host.h"

typedef void (*HostKernel)(const void *arguments);

typedef struct {
    HostKernel kernels[KERNEL_COUNT]; /* NULL for those of other programs. */
    SingleCalls single;               /* Only in the program for BVHs. */
} HostProgram;

#define AS_ENTRY(name, FAMILY) [KERNEL_##name] = run_##name,

#endif
