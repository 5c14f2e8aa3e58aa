/* The cpu profile's program for all that never sees a shape. */
#include "../contacts/contact_kernels.cl"
#include "../geometry/exclusions_cpu.cl"
#include "../geometry/labels.cl"
#include "../sinks/list_sort_cpu.cl"
#include "../sort/radix_cpu.cl"
