/* The gpu profile's program for grids. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../grid/gather_gpu.cl"
#include "../grid/grid_kernels.cl"
#include "../grid/keys_gpu.cl"
#include "../grid/sample_gpu.cl"
#include "../grid/scalar_kernels.cl"
#include "../grid/scan_gpu.cl"
#include "../verlet/filter_gpu.cl"
