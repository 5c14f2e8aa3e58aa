/* The primitives of lanes.h on the vector types of GCC and Clang, which OpenCL compilers for CPUs
 * have too. lanes_scalar.h says what each one does. */
#if LANES > 1

typedef Real Reals __attribute__((vector_size(sizeof(Real) * LANES)));
typedef RealBits Bits __attribute__((vector_size(sizeof(Real) * LANES)));
typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef uint32_t Uints __attribute__((vector_size(4 * LANES)));
typedef int Ints __attribute__((vector_size(4 * LANES)));
typedef Reals UnalignedReals __attribute__((aligned(4)));
typedef Uints UnalignedUints __attribute__((aligned(4)));

#define LANE(values, k) ((values)[k])
#define as_bits(values) ((Bits)(values))
#define as_reals(values) ((Reals)(values))
#define low_words(bits) __builtin_convertvector(bits, Uints)
#define widened(words) __builtin_convertvector((Ints)(words), Bits)
#define float_codes(values) ((Uints) __builtin_convertvector(values, Floats))

FUNCTION Uints lane_numbers(void)
{
    Uints numbers = {ZEROS};
    UNROLLED for (uint32_t k = 0; k < LANES; k++) numbers[k] = k;
    return numbers;
}

/* Values are below 2^31, where the signed conversion is the same and cheaper. */
FUNCTION Reals to_reals(Uints values)
{
    return __builtin_convertvector((Ints)values, Reals);
}

FUNCTION Uints blend(Ints condition, Uints chosen, Uints otherwise)
{
    return ((Uints)condition & chosen) | (~(Uints)condition & otherwise);
}

enum { REALS_AT_MOST = 18, UINTS_AT_MOST = 2, CURRENT_ROUNDING = 4 };

/* Clang makes one instruction of each blend below. GCC has to be given its name. */
#if !defined(__clang__) && LANES == 16
#define ON_REALS(name, a, b) __builtin_ia32_##name##512_mask(a, b, b, -1, CURRENT_ROUNDING)
#define ON_UINTS(name, a, b)                                                                       \
    __builtin_ia32_##name##512_mask((Ints)(a), (Ints)(b), (Ints)(b), ALL_LANES)
#elif !defined(__clang__) && LANES == 8
#define ON_REALS(name, a, b) __builtin_ia32_##name##256(a, b)
#define ON_UINTS(name, a, b) __builtin_ia32_##name##256((Ints)(a), (Ints)(b))
#elif !defined(__clang__) && defined(__SSE2__)
#define ON_REALS(name, a, b) __builtin_ia32_##name(a, b)
#endif

#if !FLOAT64

FUNCTION Reals lesser(Reals a, Reals b)
{
#ifdef ON_REALS
    return ON_REALS(minps, a, b);
#else
    return (Reals)blend(a < b, (Uints)a, (Uints)b);
#endif
}

FUNCTION Reals greater(Reals a, Reals b)
{
#ifdef ON_REALS
    return ON_REALS(maxps, a, b);
#else
    return (Reals)blend(a > b, (Uints)a, (Uints)b);
#endif
}

#endif

FUNCTION Uints lesser_uint(Uints a, Uints b)
{
#ifdef ON_UINTS
    return (Uints)ON_UINTS(pminud, a, b);
#else
    return blend(a < b, a, b);
#endif
}

FUNCTION Uints greater_uint(Uints a, Uints b)
{
#ifdef ON_UINTS
    return (Uints)ON_UINTS(pmaxud, a, b);
#else
    return blend(a > b, a, b);
#endif
}

FUNCTION Uints choose(Mask mask, Uints chosen, Uints otherwise)
{
#if defined(ON_UINTS) && LANES == 16
    return (Uints)__builtin_ia32_blendmd_512_mask((Ints)otherwise, (Ints)chosen, (uint16_t)mask);
#else
    return blend((((1U + (Uints){ZEROS}) << lane_numbers()) & mask) != 0U, chosen, otherwise);
#endif
}

#if LANES == 16

#if !FLOAT64
FUNCTION Mask at_most(Reals a, Reals b)
{
    return __builtin_ia32_cmpps512_mask(a, b, REALS_AT_MOST, ALL_LANES, CURRENT_ROUNDING);
}
#endif

FUNCTION Mask at_most_uint(Uints a, Uints b)
{
    return __builtin_ia32_ucmpd512_mask((Ints)a, (Ints)b, UINTS_AT_MOST, ALL_LANES);
}

/* Compressing in a register is many times faster on AMD than compressing to memory. */
FUNCTION void pack(uint32_t *to, Mask mask, Uints values)
{
    Ints packed =
        __builtin_ia32_compresssi512_mask((Ints)values, (Ints)values, (unsigned short)mask);
    *(UnalignedUints *)to = (Uints)packed;
}

#else

FUNCTION Mask mask_of(Ints condition)
{
#if LANES == 8
    return (Mask)__builtin_ia32_movmskps256((Floats)condition);
#elif defined(__SSE2__)
    return (Mask)__builtin_ia32_movmskps((Floats)condition);
#else
    Ints bits = condition & (Ints){1, 2, 4, 8};
    return (Mask)(bits[0] + bits[1] + bits[2] + bits[3]);
#endif
}

#if !FLOAT64
FUNCTION Mask at_most(Reals a, Reals b)
{
    return mask_of(a <= b);
}
#endif

FUNCTION Mask at_most_uint(Uints a, Uints b)
{
    return mask_of(a <= b);
}

#if LANES == 8

/* For each mask of four lanes, the numbers of its set lanes, one to a hexadecimal digit. */
TABLE uint32_t SET_LANES[16] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};

FUNCTION void pack(uint32_t *to, Mask mask, Uints values)
{
    uint32_t upper = (SET_LANES[mask >> 4] + 0x4444) << 4 * count_bits(mask & 15);
    Uints order = ((SET_LANES[mask & 15] | upper) + (Uints){ZEROS}) >> lane_numbers() * 4;
    *(UnalignedUints *)to = (Uints)__builtin_ia32_permvarsi256((Ints)values, (Ints)order);
}

#else

FUNCTION void pack(uint32_t *to, Mask mask, Uints values)
{
    UNROLLED for (int k = 0; k < LANES; k++)
    {
        *to = values[k];
        to += mask >> k & 1;
    }
}

#endif
#endif
#endif
