#include "random.h"

#include <math.h>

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

double random_real(rng *random, double low, double high)
{
    double fraction = random_bits(random) * 0x1p-32;
    fraction += random_bits(random) * 0x1p-64;
    return low + (high - low) * fraction;
}

int random_int(rng *random, int low, int high)
{
    return low + (int)random_below(random, (uint32_t)(high - low + 1));
}

bool one_in(rng *random, uint32_t times)
{
    return random_below(random, times) == 0;
}

void random_direction(rng *random, uint32_t dims, double unit[3])
{
    bool oblique = one_in(random, 2);
    for (uint32_t axis = 0; axis < 3; axis++)
        unit[axis] = oblique && axis < dims ? random_real(random, -1, 1) : 0;
    uint32_t main_axis = random_below(random, dims);
    unit[main_axis] = one_in(random, 2) ? 1 : -1;
    double length = sqrt(unit[0] * unit[0] + unit[1] * unit[1] + unit[2] * unit[2]);
    for (uint32_t axis = 0; axis < 3; axis++) unit[axis] /= length;
}
