/* The few words that differ between C11 and OpenCL C 1.2, so that one source serves both.
 *
 * * Every stage is compiled once for each kernel variant. The build sets DIMS (2 or 3), BOXES and
 * FLOAT64 (0 or 1), and for OpenCL the values of the tuning table. */
#ifndef NPR_DIALECT_H
#define NPR_DIALECT_H

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_VERSION__)

#pragma OPENCL FP_CONTRACT OFF

#define IN_OPENCL
#define ON_HOST 0
#define GLOBAL __global
#define LOCAL __local
#define TABLE __constant
#define PLAIN_POINTER(address) ((const void *)(size_t)(address))
#ifndef FUNCTION /* Oclgrind cannot run what forced inlining leaves behind. */
#define FUNCTION static inline __attribute__((always_inline))
#endif

typedef uchar uint8_t;
typedef int int32_t;
typedef uint uint32_t;
typedef ulong uint64_t;
#define UINT32_MAX UINT_MAX
/* How often a context has been cancelled. It rises at any time. */
typedef volatile uint32_t Cancels;

#define float_bits as_uint
#define bits_float as_float
#define count_bits popcount
#define fetch_add atomic_add
#define fetch_min atomic_min
#define compare_and_swap atomic_cmpxchg
#define load_shared(word) (*(volatile GLOBAL const uint32_t *)(word))

#else

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Not every compiler admits to these, so host/base/arithmetic.c also checks at run time. */
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||     \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST) ||              \
    defined(_M_FP_CONTRACT)
#error "nearpairs needs IEEE 754 arithmetic: compile it with -fno-fast-math -ffp-contract=off"
#endif

#ifndef FLOAT64
#define FLOAT64 0
#endif

typedef atomic_uint Cancels;

#define ON_HOST 1
#define GLOBAL
#define LOCAL
#define TABLE static const
#define PLAIN_POINTER(address) (address)
/* Forced inlining would take minutes in a build for debugging. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) &&                \
    !defined(__SANITIZE_THREAD__)
#define FUNCTION static inline __attribute__((always_inline, unused))
#else
#define FUNCTION static inline
#endif

FUNCTION uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

FUNCTION float bits_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

FUNCTION uint32_t count_bits(uint32_t bits)
{
#ifdef __POPCNT__
    return (uint32_t)__builtin_popcount(bits);
#else
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
#endif
}

/* For words that several groups of one launch use. They order nothing else: the end of the launch
 * does that. Each returns what was there before. */
FUNCTION uint32_t load_shared(const uint32_t *word)
{
    return atomic_load_explicit((const atomic_uint *)word, memory_order_relaxed);
}

FUNCTION uint32_t fetch_add(uint32_t *total, uint32_t value)
{
    return atomic_fetch_add_explicit((atomic_uint *)total, value, memory_order_relaxed);
}

FUNCTION uint32_t compare_and_swap(uint32_t *word, uint32_t expected, uint32_t value)
{
    atomic_compare_exchange_strong_explicit((atomic_uint *)word, &expected, value,
                                            memory_order_relaxed, memory_order_relaxed);
    return expected;
}

FUNCTION uint32_t fetch_min(uint32_t *least, uint32_t value)
{
    for (;;) {
        const uint32_t before = load_shared(least);
        if (before <= value || compare_and_swap(least, before, value) == before) return before;
    }
}

#endif

/* OUTLINED is for a function with hot loops of its own, which would crowd its caller's, or a long
 * one that few scenes need. A GPU inlines all. */
#if (defined(__GNUC__) && !defined(IN_OPENCL)) ||                                                  \
    (defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__)))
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
#ifdef IN_OPENCL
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
