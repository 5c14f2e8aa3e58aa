/* What a runtime needs to know of each kernel in kernels/programs/kernel_lists.h. */
#ifndef NPR_KERNEL_TABLE_H
#define NPR_KERNEL_TABLE_H

#include "queries/packing_parameters.h"
#include "runtime.h"

/* The kernels that the C path has no use for follow the others. */
enum { KERNEL_clear_query_faults = KERNEL_COUNT, KERNEL_pack_queries, DEVICE_KERNEL_COUNT };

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

extern const KernelInfo npr_kernel_table[DEVICE_KERNEL_COUNT];

#endif
