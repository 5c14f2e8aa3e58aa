/* The gpu profile's program for what goes by row or by pair: Verlet skins, lists and distances. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../sinks/list_kernels.cl"
#include "../verlet/verlet_kernels.cl"
