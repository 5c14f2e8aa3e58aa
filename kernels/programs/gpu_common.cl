/* The gpu profile's kernels that never see a shape. One program serves every form. */
#define GPU_PROFILE

#include "../platform/warp.cl"

#include "../contacts/contact_kernels.cl"
#include "../geometry/labels.cl"
#include "../sort/radix_gpu.cl"
