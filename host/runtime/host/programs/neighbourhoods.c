#include "programs/cpu_neighbourhoods.cl"

#include "runtime/host/host_program.h"

const HostProgram PROGRAM = {.kernels = {NEIGHBOURHOOD_KERNELS(AS_ENTRY)}};
