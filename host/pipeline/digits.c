#include "digits.h"

#include "base/numbers.h"

Passes npr_radix_passes(uint32_t highest, const Tuning *tuning)
{
    uint32_t widest =
        tuning->profile == PROFILE_GPU ? bit_width(tuning->group_size - 1) : CPU_DIGIT_BITS;
    uint32_t bits = bit_width(highest | 1);
    uint32_t count = 1;
    while (count * widest < bits) count++;
    return (Passes){count, (uint32_t)divide_up(bits, count), false};
}

Passes npr_key_passes(uint32_t bits, const Tuning *tuning)
{
    Passes passes = npr_radix_passes((1U << divide_up(bits, 2)) - 1, tuning);
    passes.by_halves = true;
    return passes;
}

uint64_t npr_counter_bytes(uint64_t count, const Tuning *tuning)
{
    if (tuning->profile != PROFILE_GPU)
        return (sizeof(uint32_t) << CPU_DIGIT_BITS) * npr_chunks_for(tuning, count);
    uint64_t tiles = divide_up(count, (uint64_t)tuning->group_size * tuning->sort_items);
    return sizeof(uint32_t) * tuning->group_size * (tiles + 1);
}
