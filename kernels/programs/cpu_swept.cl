/* The cpu profile's program for swept shapes, and for two sets that differ in kind or margin. */
#include "../swept/swept_kernels.cl"
