/* The cpu profile's program for trees and queries. */
#include "../tree/kernels.cl"
