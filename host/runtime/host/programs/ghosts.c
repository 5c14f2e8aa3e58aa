#include "programs/cpu_ghosts.cl"

#include "runtime/host/host_program.h"

const HostProgram PROGRAM = {.kernels = {GHOST_KERNELS(AS_ENTRY)}};
