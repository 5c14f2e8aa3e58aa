/* The cpu profile's program for ghosts: all images, a cell for each group, and cutoffs by type. */
#define SCALAR_LANES

#include "../ghosts/ghost_kernels.cl"
