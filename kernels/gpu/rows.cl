/* The gpu profile's second program. */
#define GPU_PROFILE

#include "warp.cl"

#include "../rows/kernels.cl"
