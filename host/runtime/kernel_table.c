#include "kernel_table.h"

#include "ghosts/ghost_parameters.h"
#include "swept/swept_parameters.h"

// clang-format off

#define AS_LAYOUT(type, name) {offsetof(ARGUMENTS, name), sizeof(type)},
#define ARGUMENTS SetArguments
static const Parameter SET_LAYOUT[] = {SET_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS GridArguments
static const Parameter GRID_LAYOUT[] = {GRID_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS BvhArguments
static const Parameter BVH_LAYOUT[] = {BVH_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS SortArguments
static const Parameter SORT_LAYOUT[] = {SORT_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS SearchArguments
static const Parameter SEARCH_LAYOUT[] = {SEARCH_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS ListArguments
static const Parameter LIST_LAYOUT[] = {LIST_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS ContactArguments
static const Parameter CONTACT_LAYOUT[] = {CONTACT_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS GhostArguments
static const Parameter GHOST_LAYOUT[] = {GHOST_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS ImageArguments
static const Parameter IMAGE_LAYOUT[] = {IMAGE_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS MotionArguments
static const Parameter MOTION_LAYOUT[] = {MOTION_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS SweptArguments
static const Parameter SWEPT_LAYOUT[] = {SWEPT_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS ImpactArguments
static const Parameter IMPACT_LAYOUT[] = {IMPACT_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS
#define ARGUMENTS PackingArguments
static const Parameter PACKING_LAYOUT[] = {PACKING_PARAMETERS(AS_LAYOUT) {0, 0}};
#undef ARGUMENTS

#define ROW(name, FAMILY, program, cpu, gpu) [KERNEL_##name] = {#name, program, cpu, gpu, FAMILY##_LAYOUT},
#define COMMON(name, FAMILY)     ROW(name, FAMILY, PROGRAM_COMMON, true, true)
#define CPU_COMMON(name, FAMILY) ROW(name, FAMILY, PROGRAM_COMMON, true, false)
#define GPU_COMMON(name, FAMILY) ROW(name, FAMILY, PROGRAM_COMMON, false, true)
#define GRIDS(name, FAMILY)      ROW(name, FAMILY, PROGRAM_GRID, true, true)
#define CPU_GRIDS(name, FAMILY)  ROW(name, FAMILY, PROGRAM_GRID, true, false)
#define GPU_GRIDS(name, FAMILY)  ROW(name, FAMILY, PROGRAM_GRID, false, true)
#define ROWS(name, FAMILY)       ROW(name, FAMILY, PROGRAM_ROWS, true, true)
#define BVHS(name, FAMILY)       ROW(name, FAMILY, PROGRAM_BVH, true, true)
#define GPU_BVHS(name, FAMILY)   ROW(name, FAMILY, PROGRAM_BVH, false, true)
#define SWEEPS(name, FAMILY)     ROW(name, FAMILY, PROGRAM_SWEPT, true, true)
#define NEIGHBOURS(name, FAMILY) ROW(name, FAMILY, PROGRAM_NEIGHBOURHOODS, true, true)
#define GHOSTS(name, FAMILY)     ROW(name, FAMILY, PROGRAM_GHOSTS, true, true)

const KernelInfo npr_kernel_table[DEVICE_KERNEL_COUNT] = {
    COMMON_KERNELS(COMMON) CPU_COMMON_KERNELS(CPU_COMMON) GPU_COMMON_KERNELS(GPU_COMMON)
    GRID_KERNELS(GRIDS) CPU_GRID_KERNELS(CPU_GRIDS) GPU_GRID_KERNELS(GPU_GRIDS)
    SCALAR_GRID_KERNELS(GRIDS) ROW_KERNELS(ROWS) BVH_KERNELS(BVHS) GPU_BVH_KERNELS(GPU_BVHS)
    NEIGHBOURHOOD_KERNELS(NEIGHBOURS) GHOST_KERNELS(GHOSTS) SWEPT_KERNELS(SWEEPS)
    BVHS(clear_query_faults, PACKING) BVHS(pack_queries, PACKING)
};

// clang-format on
