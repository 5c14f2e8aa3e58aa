/* Seeded random numbers that are the same on every machine. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state; /* Any value is a good seed. */
} rng;

/* In [0, limit). */
uint32_t random_below(rng *random, uint32_t limit);

/* In [low, high]. */
float random_between(rng *random, float low, float high);

/* The same, with all the bits of a double. */
double random_real(rng *random, double low, double high);

int random_int(rng *random, int low, int high);

/* True once in `times`. */
bool one_in(rng *random, uint32_t times);

/* A unit vector, along an axis half of the time. In 2D, z is zero. */
void random_direction(rng *random, uint32_t dims, double unit[3]);

#endif
