/* The cpu profile's second program. */
#define SCALAR_LANES

#include "../rows/kernels.cl"
