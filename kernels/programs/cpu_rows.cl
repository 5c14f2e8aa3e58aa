/* The cpu profile's program for what goes by row or by pair: Verlet skins, lists and distances. */
#define SCALAR_LANES

#include "../sinks/list_kernels.cl"
#include "../verlet/verlet_kernels.cl"
