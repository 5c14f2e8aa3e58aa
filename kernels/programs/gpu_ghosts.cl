/* The gpu profile's program for ghosts: all images, a cell for each group, and cutoffs by type. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../ghosts/ghost_kernels.cl"
