/* The primitives of lanes.h that compare vectors of doubles. Such a vector fills two registers, so
 * that all else keeps its lanes. GCC would compare it a lane at a time. */
#if LANES > 1 && FLOAT64

typedef double Half __attribute__((vector_size(4 * LANES)));
typedef Half UnalignedHalf __attribute__((aligned(4)));
typedef uint64_t HalfBits __attribute__((vector_size(4 * LANES)));

typedef union {
    Reals whole;
    Half halves[2];
} Halves;

FUNCTION Half half_of(Reals values, int which)
{
    return ((Halves){values}).halves[which];
}

/* `a` where x < y, and elsewhere `b`. */
FUNCTION Half where_less(Half x, Half y, Half a, Half b)
{
    HalfBits less = (HalfBits)(x < y);
    return (Half)((less & (HalfBits)a) | (~less & (HalfBits)b));
}

FUNCTION Reals lesser(Reals a, Reals b)
{
    Halves result;
    UNROLLED for (int k = 0; k < 2; k++) result.halves[k] =
        where_less(half_of(a, k), half_of(b, k), half_of(a, k), half_of(b, k));
    return result.whole;
}

FUNCTION Reals greater(Reals a, Reals b)
{
    Halves result;
    UNROLLED for (int k = 0; k < 2; k++) result.halves[k] =
        where_less(half_of(b, k), half_of(a, k), half_of(a, k), half_of(b, k));
    return result.whole;
}

FUNCTION Mask half_at_most(Half a, Half b)
{
#if LANES == 16
    return __builtin_ia32_cmppd512_mask(a, b, REALS_AT_MOST, 0xFF, CURRENT_ROUNDING);
#elif LANES == 8
    return (Mask)__builtin_ia32_movmskpd256((Half)(a <= b));
#elif defined(__SSE2__)
    return (Mask)__builtin_ia32_movmskpd((Half)(a <= b));
#else
    HalfBits holds = (HalfBits)(a <= b);
    return (Mask)((holds[0] & 1) + (holds[1] & 2));
#endif
}

FUNCTION Mask at_most(Reals a, Reals b)
{
    return half_at_most(half_of(a, 0), half_of(b, 0)) | half_at_most(half_of(a, 1), half_of(b, 1))
                                                            << LANES / 2;
}

#endif
