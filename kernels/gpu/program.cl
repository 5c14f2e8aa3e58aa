/* The gpu profile: many work-items, each with little to do. */
#define GPU_PROFILE

#include "warp.cl"

#include "../plan.cl"
#include "gather.cl"
#include "keys.cl"
#include "sample.cl"
#include "scan.cl"
#include "sift.cl"
