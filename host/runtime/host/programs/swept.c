#include "programs/cpu_swept.cl"

#include "runtime/host/host_program.h"

_Static_assert(sizeof(NodeEnds) == NODE_ENDS_BYTES(DIMS, sizeof(Real)), "the host knows its size");

const HostProgram PROGRAM = {.kernels = {SWEPT_KERNELS(AS_ENTRY)}};
