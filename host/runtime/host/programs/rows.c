#include "programs/cpu_rows.cl"

#include "runtime/host/host_program.h"

const HostProgram PROGRAM = {.kernels = {ROW_KERNELS(AS_ENTRY)}};
