/* The cpu profile's program for margins, lists, shifts and distances. */
#define SCALAR_LANES

#include "../sinks/list_kernels.cl"
