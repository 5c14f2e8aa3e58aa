/* The cpu profile's program for trees and queries. */
#include "../bvh/bvh_kernels.cl"
