/* Correctly rounded roots and quotients. C has them, and OpenCL has them for doubles. A device's
 * float ones may be a few ulps out, so there integers settle the last bits. */
#ifndef NPR_EXACT_H
#define NPR_EXACT_H

#include "lanes.h"

#if defined(IN_OPENCL) && !FLOAT64

#define SETTLES_BITS true

FUNCTION uint64_t significand_of(uint32_t bits)
{
    return (bits & 0x7FFFFF) | 0x800000;
}

/* True if the root of `square` is above the point half-way from the float `root` to the next. */
FUNCTION bool root_is_above(uint32_t square, uint32_t root)
{
    const uint64_t half_way = 2 * significand_of(root) + 1;
    const uint32_t shift = (square >> 23) + 152 - 2 * (root >> 23);
    return significand_of(square) << shift > half_way * half_way;
}

/* Of zero, a positive normal number or infinity. */
FUNCTION float exact_root(float square)
{
    if (!(square > 0 && square < INFINITY)) return square;
    uint32_t root = float_bits(square * rsqrt(square));
    while (root_is_above(float_bits(square), root)) root++;
    while (!root_is_above(float_bits(square), root - 1)) root--;
    return bits_float(root);
}

/* The divisor is normal, and the dividend is not subnormal. A subnormal quotient becomes zero. No
 * quotient is ever half-way between two floats. */
FUNCTION float exact_quotient(float dividend, float divisor)
{
    const uint32_t a = float_bits(dividend) & 0x7FFFFFFF;
    const uint32_t b = float_bits(divisor) & 0x7FFFFFFF;
    const uint32_t sign = (float_bits(dividend) ^ float_bits(divisor)) & 0x80000000;
    const int is_less = significand_of(a) < significand_of(b);
    const int exponent = (int)(a >> 23) - (int)(b >> 23) + 127 - is_less;
    if (a == 0 || exponent <= 0) return 0;
    if (a >= float_bits(INFINITY) || exponent >= 255)
        return bits_float(sign | float_bits(INFINITY));
    const uint32_t halves = (uint32_t)((significand_of(a) << (24 + is_less)) / significand_of(b));
    return bits_float(sign | (((uint32_t)(exponent - 1) << 23) + (halves + 1) / 2));
}

/* These two leave the other lanes as they come. */
FUNCTION Reals exact_roots(Reals squares, Mask lanes)
{
    for (; lanes; lanes &= lanes - 1)
        LANE(squares, lowest_bit(lanes)) = exact_root(LANE(squares, lowest_bit(lanes)));
    return squares;
}

FUNCTION Reals exact_quotients(Reals dividends, Real divisor, Mask lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        LANE(dividends, lowest_bit(lanes)) =
            exact_quotient(LANE(dividends, lowest_bit(lanes)), divisor);
    }
    return dividends;
}

#else

#define SETTLES_BITS false

#if FLOAT64
#define exact_root sqrt
#else
#define exact_root sqrtf
#endif
#define exact_quotient(dividend, divisor) ((dividend) / (divisor))
#define exact_quotients(dividends, divisor, lanes) ((dividends) / splat(divisor))

FUNCTION Reals exact_roots(Reals squares, Mask lanes)
{
    (void)lanes;
    for (int k = 0; k < LANES; k++) LANE(squares, k) = exact_root(LANE(squares, k));
    return squares;
}

#endif

#endif
