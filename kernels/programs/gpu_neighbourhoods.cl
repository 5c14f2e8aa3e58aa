/* The gpu profile's program for all that takes each entity's neighbours together. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../neighbourhoods/neighbourhood_kernels.cl"
