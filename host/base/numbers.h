/* Small arithmetic on sizes. */
#ifndef NPR_NUMBERS_H
#define NPR_NUMBERS_H

#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

/* The bits that it takes to write `value`. */
static inline uint32_t bit_width(uint64_t value)
{
    uint32_t bits = 0;
    for (; value; value >>= 1) bits++;
    return bits;
}

#endif
