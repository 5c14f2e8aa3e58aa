/* The primitives of lanes.h for one lane, which is also their definition. */
#if LANES == 1

typedef Real Reals, UnalignedReals;
typedef RealBits Bits;
typedef uint32_t Uints, UnalignedUints;

#define LANE(values, k) (values)
#define as_bits real_bits
#define as_reals bits_real

FUNCTION Uints low_words(Bits bits)
{
    return (Uints)bits;
}

/* Of a word whose bits are all the same. */
FUNCTION Bits widened(Uints words)
{
    return (Bits)(int32_t)words;
}

/* The bits of the nearest float. */
FUNCTION Uints float_codes(Reals values)
{
    return float_bits((float)values);
}

FUNCTION Uints lane_numbers(void)
{
    return 0;
}

FUNCTION Reals to_reals(Uints values)
{
    return (Real)values;
}

/* False where either is NaN. */
FUNCTION Mask at_most(Reals a, Reals b)
{
    return a <= b;
}

FUNCTION Mask at_most_uint(Uints a, Uints b)
{
    return a <= b;
}

/* Both give `b` where `a` is NaN. */
FUNCTION Reals lesser(Reals a, Reals b)
{
    return a < b ? a : b;
}

FUNCTION Reals greater(Reals a, Reals b)
{
    return a > b ? a : b;
}

#define lesser_uint min_uint
#define greater_uint max_uint

FUNCTION Uints choose(Mask mask, Uints chosen, Uints otherwise)
{
    return mask ? chosen : otherwise;
}

/* Writes the lanes in `mask` side by side. It may overwrite all LANES slots. */
FUNCTION void pack(uint32_t *to, Mask mask, Uints values)
{
    (void)mask;
    *to = values;
}

#endif
