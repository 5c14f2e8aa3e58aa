/* How a radix sort divides its keys into digits. */
#ifndef NPR_DIGITS_H
#define NPR_DIGITS_H

#include "records.h"
#include "runtime/tuning.h"

/* The most bits that a CPU sorts by at once. */
#define CPU_DIGIT_BITS 11

/* The fewest radix passes, of equal width, that cover the values up to `highest`. */
typedef struct {
    uint32_t count, bits;
    bool by_halves; /* Sort by the two halves of the first word, and not by two words. */
} Passes;

Passes npr_radix_passes(uint32_t highest, const Tuning *tuning);
Passes npr_key_passes(uint32_t bits, const Tuning *tuning);

/* Pairs are sorted by j and then by i. That is an even number of passes, so they end up in the
 * buffer where they began. */
static inline Digit pair_digit(Passes each_word, uint32_t pass)
{
    if (each_word.by_halves) return (Digit){0, pass * each_word.bits, 1U << each_word.bits};
    uint32_t by_j = pass < each_word.count;
    return (Digit){.word = by_j,
                   .shift = (by_j ? pass : pass - each_word.count) * each_word.bits,
                   .values = 1U << each_word.bits};
}

/* The counters that sorting `count` items or pairs takes. */
uint64_t npr_counter_bytes(uint64_t count, const Tuning *tuning);

#endif
