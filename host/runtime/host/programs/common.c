#include "programs/cpu_common.cl"

#include "runtime/host/host_program.h"

const HostProgram PROGRAM = {.kernels = {COMMON_KERNELS(AS_ENTRY) CPU_COMMON_KERNELS(AS_ENTRY)}};
