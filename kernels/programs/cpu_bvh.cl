/* The cpu profile's program for BVHs and queries. */
#include "../bvh/bvh_kernels.cl"
