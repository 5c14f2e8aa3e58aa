/* The gpu profile's kernels that never see a shape. One program serves every form. */
#define GPU_PROFILE

#include "warp.cl"

#include "../events/kernels.cl"
#include "../labels.cl"
#include "sort.cl"
