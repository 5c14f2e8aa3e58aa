/* The gpu profile's program for swept shapes, and for two sets that differ in kind or margin. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../swept/swept_kernels.cl"
