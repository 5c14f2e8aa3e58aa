#include "random.h"

/* SplitMix64. */
static uint32_t random_bits(rng *random)
{
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((z ^ (z >> 31)) >> 32);
}

uint32_t random_below(rng *random, uint32_t limit)
{
    return (uint32_t)(((uint64_t)random_bits(random) * limit) >> 32);
}

float random_between(rng *random, float low, float high)
{
    return (float)(low + ((double)high - low) * random_bits(random) * 0x1p-32);
}
