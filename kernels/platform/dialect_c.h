/* The dialect of C11, for the host: see dialect.h. */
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
typedef void *Untyped;
typedef const void *ConstUntyped;

#define ON_HOST 1
#define GLOBAL
#define LOCAL
#define SHARED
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
