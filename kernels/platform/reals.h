/* The type in which shapes are given and decided. Plans, costs and bounds are always float. */
#ifndef NPR_REALS_H
#define NPR_REALS_H

#include "dialect.h"

#if FLOAT64

#ifdef IN_OPENCL
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef double Real;
typedef uint64_t RealBits;
#define FOR_PRECISION(float32, float64) (float64)

#else

typedef float Real;
typedef uint32_t RealBits;
#define FOR_PRECISION(float32, float64) (float32)

#endif

/* Four numbers that a GPU loads or stores at once. */
#if defined(IN_OPENCL) && FLOAT64
typedef double4 Real4;
#elif defined(IN_OPENCL)
typedef float4 Real4;
#elif defined(IN_CUDA)
struct alignas(16) Real4 {
    Real x, y, z, w;
};
#endif

#define SIGN_SHIFT FOR_PRECISION(31, 63)
#define LEAST_NORMAL FOR_PRECISION(FLT_MIN, DBL_MIN)
#define LARGEST_FINITE FOR_PRECISION(FLT_MAX, DBL_MAX)
#define ALL_WHOLE FOR_PRECISION(0x1p23F, 0x1p52) /* From here up, no Real has a fraction. */

typedef union {
    Real value;
    RealBits bits;
} RealOrBits;

FUNCTION RealBits real_bits(Real value)
{
    return ((RealOrBits){.value = value}).bits;
}

FUNCTION Real bits_real(RealBits bits)
{
    return ((RealOrBits){.bits = bits}).value;
}

/* A float that is no greater, whether or not subnormals are flushed. */
FUNCTION float float_below(Real value)
{
    if (!FLOAT64) return (float)value;
    Real lower = value * (value < 0 ? 1 + 0x1p-22F : 1 - 0x1p-22F) - 4 * FLT_MIN;
    float narrow = lower < FLT_MAX ? (float)lower : FLT_MAX;
    return narrow > -FLT_MIN && narrow < FLT_MIN ? -FLT_MIN : narrow;
}

#endif
