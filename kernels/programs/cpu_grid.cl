/* The cpu profile's program for grids. */
#include "../grid/grid_kernels.cl"
#include "../grid/grid_kernels_cpu.cl"
#include "../grid/scalar_kernels.cl"
