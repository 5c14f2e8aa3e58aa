/* Order: one stable radix pass over pairs, a chunk at a time. digits.h runs between the two. */
#ifndef NPR_RADIX_CPU_CL
#define NPR_RADIX_CPU_CL

#include "digits.h"

FUNCTION uint32_t digit_of_pair(GLOBAL const uint32_t *pairs, size_t k, Digit digit)
{
    return pairs[2 * k + digit.word] >> digit.shift & (digit.values - 1);
}

FUNCTION void count_pair_digits(GLOBAL const uint32_t *pairs, Range chunk, Digit digit,
                                GLOBAL uint32_t *counts)
{
    for (uint32_t value = 0; value < digit.values; value++) counts[value] = 0;
    for (size_t k = chunk.begin; k < chunk.end; k++) counts[digit_of_pair(pairs, k, digit)]++;
}

FUNCTION void scatter_pairs(GLOBAL const uint32_t *from, Range chunk, Digit digit,
                            GLOBAL uint32_t *slots, GLOBAL uint32_t *to)
{
    for (size_t k = chunk.begin; k < chunk.end; k++) {
        GLOBAL uint32_t *pair = to + 2 * (size_t)slots[digit_of_pair(from, k, digit)]++;
        PREFETCH_FOR_WRITING(pair + 16);
        pair[0] = from[2 * k];
        pair[1] = from[2 * k + 1];
    }
}

#endif
