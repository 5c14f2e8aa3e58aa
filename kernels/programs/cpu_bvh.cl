/* The cpu profile's program for BVHs and queries. */
#include "../bvh/bvh_kernels.cl"
#if !ON_HOST
#include "../queries/packing_kernels.cl"
#endif
