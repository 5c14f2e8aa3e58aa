/* The gpu profile's program for trees and queries. */
#define GPU_PROFILE

#include "../bvh/bvh_kernels.cl"
