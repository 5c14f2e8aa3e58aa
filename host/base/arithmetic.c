/* Each check is an expression that fast math would rewrite. Its operands are volatile, so that the
 * compiler does not know their values. */
#include "arithmetic.h"

#include "platform/dialect.h"

/* Also true where intermediate results keep more bits than their type has. */
static bool reorders(void)
{
    const volatile float given = 0.25F;
    const float fraction = given;
    return (fraction + 0x1p23F) - 0x1p23F == given;
}

static bool approximates_quotients(void)
{
    const volatile float five = 5;
    const volatile float three = 3;
    const volatile double exact = (double)five / three;
    return five / 3 != (float)exact;
}

static bool assumes_finite(void)
{
    const volatile uint32_t nan = 0x7FC00000;
    const volatile uint32_t infinity = 0x7F800000;
    return !isnan(bits_float(nan)) || !isinf(bits_float(infinity));
}

static bool ignores_signed_zeros(void)
{
    const volatile uint32_t negative_zero = 0x80000000;
    const volatile float zero = 0;
    const volatile float sum = bits_float(negative_zero) + 0.0F;
    const volatile float exact = bits_float(negative_zero) + zero;
    return float_bits(sum) != float_bits(exact);
}

/* The AVX-512 variant could fuse although the rest of the library has no instruction for it. */
#if defined(__x86_64__) && defined(__GNUC__)
#define WITH_FMA __attribute__((target("fma")))
#define has_fma() __builtin_cpu_supports("fma")
#else
#define WITH_FMA
#define has_fma() true
#endif

WITH_FMA static bool fuses(void)
{
    const volatile float factor = 1 + 0x1p-13F;
    const volatile float square = factor * factor;
    const volatile float rest = factor * factor - square;
    return rest != 0;
}

static const char *find_fault(void)
{
    if (reorders()) return "reorders sums, or keeps excess precision";
    if (approximates_quotients()) return "approximates quotients";
    if (assumes_finite()) return "assumes that no number is NaN or infinite";
    if (ignores_signed_zeros()) return "ignores the sign of zero";
    if (has_fma() && fuses()) return "fuses a multiply and an add";
    return sizeof 1.0 < sizeof(double) ? "rounds constants to float" : NULL;
}

npr_status npr_check_arithmetic(Message *message)
{
    const char *fault = find_fault();
    if (!fault) return NPR_OK;
    return FAIL_WITH(
        message, NPR_ERROR_UNAVAILABLE,
        "this build of nearpairs would find wrong pairs, since its compiler %s: build it "
        "with its own CMake files, or with -fno-fast-math -ffp-contract=off",
        fault);
}
