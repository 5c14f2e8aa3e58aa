/* The gpu profile's program for BVHs and queries. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../bvh/bvh_kernels.cl"
#include "../queries/packing_kernels.cl"
