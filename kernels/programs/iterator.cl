/* The source that goes before the caller's own kernels. Its options set NPR_VARIANT to a
 * KernelVariant (host/base/shape_source.h), plus 16 for the layout of the gpu profile. */
#ifndef NPR_VARIANT
#error "nearpairs: compile this source with the options that came with it"
#endif
#ifdef __FAST_RELAXED_MATH__
#error "nearpairs: fast math gives wrong neighbours"
#endif

#define DIMS (2 + (NPR_VARIANT & 1))
#define BOXES (NPR_VARIANT >> 1 & 1)
#define FLOAT64 (NPR_VARIANT >> 2 & 1)
#define ANY_SPACE (NPR_VARIANT >> 3 & 1)
#if NPR_VARIANT & 16
#define GPU_PROFILE
#define GROUP_SIZE 1 /* Nothing that the iterator calls works in groups. */
#else
#define SCALAR_LANES
#endif

#include "../iterator/iterator.h"
