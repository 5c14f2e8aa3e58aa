#include "grid/grid_kernels.cl"
#include "grid/grid_kernels_cpu.cl"

#include "runtime/host/host_program.h"

const HostProgram PROGRAM = {.kernels = {GRID_KERNELS(AS_ENTRY) CPU_GRID_KERNELS(AS_ENTRY)}};
