/* The family of the kernels that pack queries which are on a device. See ../parameters.h. */
#ifndef NPR_PACKING_PARAMETERS_H
#define NPR_PACKING_PARAMETERS_H

#include "../parameters.h"

/* Why a query is invalid, in the two bits below its row. A cast's size counts as its box. */
enum { QUERY_FAULT_POINT, QUERY_FAULT_LIMIT, QUERY_FAULT_BOX, QUERY_FAULT_DIRECTION };

// clang-format off

/* The input has the points or min corners in its first three columns, and the directions or max
 * corners in the rest. `options` places the four buffers before it. Any of those may be NULL.
 * `sizes` places a cast's half extents, or its radius three times over. */
#define PACKING_PARAMETERS(P) \
    INPUT_PARAMETERS(P) \
    P(GLOBAL const char *, masks) P(GLOBAL const char *, groups) P(GLOBAL const char *, excluded) \
    P(GLOBAL const char *, limits) P(ColumnLayout, options) P(uint32_t, excludes_self) \
    P(GLOBAL const char *, size0) P(GLOBAL const char *, size1) P(GLOBAL const char *, size2) \
    P(ColumnLayout, sizes) \
    P(QuerySpec, spec) P(GLOBAL char *, records) P(GLOBAL Plan *, faults)

#if ON_HOST
typedef struct PACKING_ARGUMENTS { PACKING_PARAMETERS(AS_MEMBER) } PackingArguments;
#endif

// clang-format on

#endif
