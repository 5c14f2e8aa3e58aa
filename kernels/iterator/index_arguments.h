/* What the caller's own kernel is given of a grid. */
#ifndef NPR_INDEX_ARGUMENTS_H
#define NPR_INDEX_ARGUMENTS_H

#include "../parameters.h"

#define INDEX_ARGUMENT_WORDS 16 /* The size of npr_cuda_index, which leaves room to grow. */

/* OpenCL takes these one by one, and CUDA as one value. */
#ifndef IN_OPENCL
#define AS_INDEX_MEMBER(type, name) type name;
typedef union {
    uint64_t words[INDEX_ARGUMENT_WORDS];
    struct {
        INDEX_PARAMETERS(AS_INDEX_MEMBER, own)
        uint32_t own_skips_invalid;
    } members;
} IndexArguments;
#endif

#endif
