/* What a runtime needs to know of each kernel in kernels/programs/kernel_lists.h. */
#ifndef NPR_KERNEL_TABLE_H
#define NPR_KERNEL_TABLE_H

#include "runtime.h"

/* A member of a family's struct of arguments. */
typedef struct {
    uint16_t offset, size;
} Parameter;

typedef struct {
    const char *name;
    ProgramKind program;
    bool in_cpu_profile, in_gpu_profile;
    const Parameter *parameters; /* They end with one of no size. */
} KernelInfo;

extern const KernelInfo npr_kernel_table[KERNEL_COUNT];

#endif
