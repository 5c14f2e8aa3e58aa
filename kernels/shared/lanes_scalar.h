/* The primitives of lanes.h for one lane, which is also their definition. */
#if LANES == 1

typedef float Floats, UnalignedFloats;
typedef uint32_t Uints, UnalignedUints;

#define LANE(values, k) (values)
#define as_uints float_bits
#define as_floats bits_float

FUNCTION Uints lane_numbers(void)
{
    return 0;
}

FUNCTION Floats to_floats(Uints values)
{
    return (float)values;
}

/* False where either is NaN. */
FUNCTION Mask at_most(Floats a, Floats b)
{
    return a <= b;
}

FUNCTION Mask at_most_uint(Uints a, Uints b)
{
    return a <= b;
}

/* Both give `b` where `a` is NaN. */
FUNCTION Floats lesser(Floats a, Floats b)
{
    return a < b ? a : b;
}

FUNCTION Floats greater(Floats a, Floats b)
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
