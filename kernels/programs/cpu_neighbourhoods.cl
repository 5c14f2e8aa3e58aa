/* The cpu profile's program for all that takes each entity's neighbours together. */
#include "../neighbourhoods/neighbourhood_kernels.cl"
