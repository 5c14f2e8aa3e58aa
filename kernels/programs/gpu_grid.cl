/* The gpu profile: many work-items, each with little to do. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../grid/grid_kernels.cl"
#include "../grid/gather_gpu.cl"
#include "../grid/keys_gpu.cl"
#include "../grid/sample_gpu.cl"
#include "../grid/scan_gpu.cl"
#include "../verlet/filter_gpu.cl"
