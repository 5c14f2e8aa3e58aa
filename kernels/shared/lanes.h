/* Vectors of LANES values. The stages are written once over these types, with C's own operators.
 *
 * LANES is 1 on a GPU, where work-items are the vector, and for compilers without vector types.
 * Comparisons give a Mask, in which bit k stands for lane k. */
#ifndef NPR_LANES_H
#define NPR_LANES_H

#include "reals.h"

#if defined(GPU_PROFILE) || defined(SCALAR_LANES) || !(defined(__GNUC__) || defined(__clang__))
#define LANES 1
#elif defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX2__)
#define LANES 8
#elif defined(__SSE2__) || defined(__ARM_NEON)
#define LANES 4
#else
#define LANES 1
#endif

/* OpenCL C wants a value for every lane in an initialiser. */
#if LANES == 16
#define ZEROS 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
#elif LANES == 8
#define ZEROS 0, 0, 0, 0, 0, 0, 0, 0
#elif LANES == 4
#define ZEROS 0, 0, 0, 0
#else
#define ZEROS 0
#endif

typedef uint32_t Mask;
#define ALL_LANES ((1U << LANES) - 1)

#include "lanes_scalar.h"
#include "lanes_vector.h"

#include "lanes_double.h"

/* The lanes that hold something when `count` values are left. */
FUNCTION Mask first_lanes(uint32_t count)
{
    return (1U << min_uint(count, LANES)) - 1;
}

/* Subtracting zero keeps every value, -0 too. Hot loops use this even where C would do it for them,
 * since GCC builds a vector of doubles a lane at a time. */
FUNCTION Reals splat(Real value)
{
#if LANES > 1 && FLOAT64
    const Half each = value - half_of((Reals){ZEROS}, 0);
    return ((Halves){.halves = {each, each}}).whole;
#else
    return value - (Reals){ZEROS};
#endif
}

FUNCTION Uints splat_uint(uint32_t value)
{
    return value + (Uints){ZEROS};
}

FUNCTION Reals magnitude(Reals values)
{
    return as_reals(as_bits(values) & ~((RealBits)1 << SIGN_SHIFT));
}

FUNCTION Reals choose_reals(Mask mask, Reals chosen, Reals otherwise)
{
    if (LANES == 1) return mask ? chosen : otherwise;
    const Bits taken = widened(choose(mask, splat_uint(UINT32_MAX), splat_uint(0)));
    return as_reals((taken & as_bits(chosen)) | (~taken & as_bits(otherwise)));
}

FUNCTION Reals load_reals(GLOBAL const Real *from)
{
    return *(GLOBAL const UnalignedReals *)from;
}

FUNCTION Uints load_uints(GLOBAL const uint32_t *from)
{
    return *(GLOBAL const UnalignedUints *)from;
}

FUNCTION void store_reals(GLOBAL Real *to, Reals values)
{
    *(GLOBAL UnalignedReals *)to = values;
}

FUNCTION void store_uints(GLOBAL uint32_t *to, Uints values)
{
    *(GLOBAL UnalignedUints *)to = values;
}

/* The vector at an address in private memory, to read or to assign. */
#define PRIVATE_LANES(address) (*(UnalignedUints *)(address))

FUNCTION Real least_lane(Reals values)
{
    Real least = LANE(values, 0);
    for (int k = 1; k < LANES; k++) least = least < LANE(values, k) ? least : LANE(values, k);
    return least;
}

#endif
