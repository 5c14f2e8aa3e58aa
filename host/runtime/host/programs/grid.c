#include "programs/cpu_grid.cl"

#include "runtime/host/host_program.h"

const HostProgram PROGRAM = {.kernels = {GRID_KERNELS(AS_ENTRY) CPU_GRID_KERNELS(AS_ENTRY)}};
