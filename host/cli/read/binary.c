#include "binary.h"

#include <math.h>

uint64_t binary_bits(const char *bytes, size_t count, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits = bits << 8 | (unsigned char)bytes[big_endian ? i : count - 1 - i];
    return bits;
}

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double magnitude = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) magnitude = fraction > 0 ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

long double binary_value(const char *bytes, binary_type type)
{
    uint64_t bits = binary_bits(bytes, type.bytes, type.big_endian);
    if (type.kind == 'u') return (long double)bits;
    if (type.kind == 'i') {
        long double range = ldexpl(1, (int)(8 * type.bytes));
        return (long double)bits < range / 2 ? (long double)bits : (long double)bits - range;
    }
    if (type.bytes == 2) return half_value(bits);
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return type.bytes == 4 ? single.value : wide.value;
}
