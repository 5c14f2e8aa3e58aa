/* Seeded random numbers that are the same on every machine. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdint.h>

typedef struct rng {
    uint64_t state; /* Any value is a good seed. */
} rng;

/* In [0, limit). */
uint32_t random_below(rng *random, uint32_t limit);

/* In [low, high]. */
float random_between(rng *random, float low, float high);

#endif
