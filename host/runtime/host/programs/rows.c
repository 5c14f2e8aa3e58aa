#include "programs/cpu_rows.cl"

#include "grid/scalar_kernels.cl"
#include "runtime/host/host_program.h"

const HostProgram PROGRAM = {.kernels = {ROW_KERNELS(AS_ENTRY) SCALAR_GRID_KERNELS(AS_ENTRY)}};
