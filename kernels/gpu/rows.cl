/* The gpu profile's program for margins, lists, shifts and distances. */
#define GPU_PROFILE

#include "warp.cl"

#include "../rows/kernels.cl"
