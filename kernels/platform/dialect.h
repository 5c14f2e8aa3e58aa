/* The few words that differ between C11, OpenCL C 1.2 and CUDA, so that one source serves them all.
 *
 * Every stage is compiled once for each kernel variant. The build sets DIMS (2 or 3), BOXES and
 * FLOAT64 (0 or 1), and for a device the values of the tuning table.
 *
 * GLOBAL and LOCAL qualify pointers into the device's memory and a group's. SHARED declares a
 * variable in a group's memory. Untyped and ConstUntyped convert to any GLOBAL pointer. Cancels is
 * how often a context has been cancelled, which rises at any time. */
#ifndef NPR_DIALECT_H
#define NPR_DIALECT_H

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_VERSION__)
#include "dialect_opencl.h"
#elif defined(__CUDACC_RTC__)
#include "dialect_cuda.h"
#else
#include "dialect_c.h"
#endif

/* OUTLINED is for a function with hot loops of its own, which would crowd its caller's, or a long
 * one that few scenes need. A GPU inlines all. */
#if (defined(__GNUC__) && ON_HOST) ||                                                              \
    (defined(IN_OPENCL) && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__)))
#define OUTLINED static __attribute__((noinline, unused))
#define PREFETCH_FOR_WRITING(address) __builtin_prefetch(PLAIN_POINTER(address), 1)
#define PREFETCH_FOR_READING(address) __builtin_prefetch(PLAIN_POINTER(address), 0)
#else
#define OUTLINED FUNCTION
#define PREFETCH_FOR_WRITING(address) ((void)sizeof(address))
#define PREFETCH_FOR_READING(address) ((void)sizeof(address))
#endif

/* PREFETCH_IF_ALONE is for memory that comes next on one thread, but would be another work-item's.
 * Its address need not be valid. */
#if !ON_HOST
#define UNROLLED _Pragma("unroll")
#define PREFETCH_IF_ALONE(base, bytes)
#elif defined(__GNUC__)
#define UNROLLED _Pragma("GCC unroll 16")
#define PREFETCH_IF_ALONE(base, bytes) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */             \
    __builtin_prefetch((const void *)((uintptr_t)(base) + (bytes)), 0, 2)
#else
#define UNROLLED
#define PREFETCH_IF_ALONE(base, bytes)
#endif

/* For a loop whose copies would take too many of a GPU's registers. */
#ifdef GPU_PROFILE
#define NOT_UNROLLED _Pragma("unroll 1")
#else
#define NOT_UNROLLED
#endif

FUNCTION uint32_t min_uint(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

FUNCTION uint32_t max_uint(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

FUNCTION float min_float(float a, float b)
{
    return a < b ? a : b;
}

FUNCTION float max_float(float a, float b)
{
    return a > b ? a : b;
}

#define GOLDEN 0x9E3779B9U /* 2^32 over the golden ratio. */

/* MurmurHash3's finaliser: a permutation in which every bit affects every other. */
FUNCTION uint32_t scramble(uint32_t bits)
{
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return bits ^ bits >> 16;
}

/* The number in [0, limit) that `seed` draws. */
FUNCTION uint32_t draw_below(uint32_t seed, uint32_t limit)
{
    return (uint32_t)((uint64_t)scramble((seed + 1) * GOLDEN) * limit >> 32);
}

/* The index of the lowest set bit. There must be one. */
FUNCTION uint32_t lowest_bit(uint32_t bits)
{
#ifdef __BMI__
    return (uint32_t)__builtin_ctz(bits);
#else
    return count_bits(~bits & (bits - 1));
#endif
}

#endif
