/* This reads CPUID itself. __builtin_cpu_supports relies on the compiler's runtime library, and
 * with Zig's it finds nothing. */
#include "processor.h"

#ifdef NPR_HAS_X86_VARIANTS

#include <cpuid.h>
#include <stdatomic.h>

/* The bits of XCR0 for the registers that the system saves. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };

typedef struct {
    unsigned eax, ebx, ecx, edx;
} Registers;

/* All zero if the processor has no such leaf. */
static Registers cpuid(unsigned leaf)
{
    Registers r = {0};
    __get_cpuid_count(leaf, 0, &r.eax, &r.ebx, &r.ecx, &r.edx);
    return r;
}

static unsigned saved_registers(void)
{
    Registers r = {0};
    __asm__ volatile("xgetbv" : "=a"(r.eax), "=d"(r.edx) : "c"(0));
    return r.eax;
}

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

/* These match the compiler options in cmake/instruction_sets.cmake. */
static npr_simd ask_processor(void)
{
    if (!has_all(cpuid(1).ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return NPR_SIMD_PORTABLE;
    const unsigned saved = saved_registers();
    const unsigned extensions = cpuid(7).ebx;
    if (!has_all(saved, SAVES_YMM) || !has_all(extensions, bit_AVX2 | bit_BMI | bit_BMI2))
        return NPR_SIMD_PORTABLE;
    const unsigned avx512 = bit_AVX512F | bit_AVX512VL | bit_AVX512DQ | bit_AVX512BW;
    return has_all(saved, SAVES_ZMM) && has_all(extensions, avx512) ? NPR_SIMD_AVX512
                                                                    : NPR_SIMD_AVX2;
}

/* CPUID is slow in a virtual machine, so the answer is kept. */
npr_simd npr_widest_simd(void)
{
    static _Atomic npr_simd widest;
    if (!widest) widest = ask_processor();
    return widest;
}

#else

npr_simd npr_widest_simd(void)
{
    return NPR_SIMD_PORTABLE;
}

#endif
