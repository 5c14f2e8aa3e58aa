/* The gpu profile's program for all that never sees a shape. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../contacts/contact_kernels.cl"
#include "../geometry/labels.cl"
#include "../sort/radix_gpu.cl"
