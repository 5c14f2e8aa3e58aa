/* The gpu profile's program for margins, lists, shifts and distances. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../sinks/list_kernels.cl"
