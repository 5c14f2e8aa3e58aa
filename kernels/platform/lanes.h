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
#if !FLOAT64
    return as_reals(choose(mask, as_bits(chosen), as_bits(otherwise)));
#else
    const Bits taken = widened(choose(mask, splat_uint(UINT32_MAX), splat_uint(0)));
    return as_reals((taken & as_bits(chosen)) | (~taken & as_bits(otherwise)));
#endif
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

/* Each lane meets the one half a vector away, then a quarter, and so on. */
#define FOR_HALVES(step) UNROLLED for (int(step) = LANES / 2; (step) > 0; (step) >>= 1)

FUNCTION Uints swapped(Uints values, int step)
{
    Uints others = values;
    UNROLLED for (int k = 0; k < LANES; k++) LANE(others, k) = LANE(values, k ^ step);
    (void)step;
    return others;
}

FUNCTION uint32_t least_uint(Uints values)
{
    FOR_HALVES (step) values = lesser_uint(swapped(values, step), values);
    return LANE(values, 0);
}

FUNCTION Real least_lane(Reals values)
{
#if FLOAT64
    Real lanes[LANES];
    *(UnalignedReals *)lanes = values;
    FOR_HALVES (step) {
        UNROLLED for (int k = 0; k < step; k++) lanes[k] =
            lanes[k + step] < lanes[k] ? lanes[k + step] : lanes[k];
    }
    return lanes[0];
#else
    FOR_HALVES (step) values = lesser(as_reals(swapped(as_bits(values), step)), values);
    return LANE(values, 0);
#endif
}

#endif
