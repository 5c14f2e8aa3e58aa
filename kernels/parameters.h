/* How a kernel is given the caller's shapes: a buffer for each component, and where in it the
 * values are, in bytes. Several of the buffers are usually the same one. */
#ifndef NPR_PARAMETERS_H
#define NPR_PARAMETERS_H

#include "geometry/input_columns.h"

#define INPUT_PARAMETERS                                                                           \
    __global const char *in0, __global const char *in1, __global const char *in2,                  \
        __global const char *in3, __global const char *in4, __global const char *in5,              \
        ulong8 offsets, ulong8 strides

#define INPUT_FROM_PARAMETERS                                                                      \
    {                                                                                              \
        {in0 + offsets.s0, in1 + offsets.s1, in2 + offsets.s2,                                     \
         in3 + offsets.s3, in4 + offsets.s4, in5 + offsets.s5},                                    \
        {                                                                                          \
            strides.s0, strides.s1, strides.s2, strides.s3, strides.s4, strides.s5                 \
        }                                                                                          \
    }

#endif
