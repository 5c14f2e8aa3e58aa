#include "extreme_scene.h"

#include "random.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LOWEST_EXPONENT = -150, HIGHEST_EXPONENT = 128 };

/* What the entities of one scene have in common. */
typedef struct recipe {
    rng random;
    int size_exponent, position_exponent;
    int spread; /* How far each exponent strays, either way. */
    double origin[3];
} recipe;

static int random_int(rng *random, int low, int high)
{
    return low + (int)random_below(random, (uint32_t)(high - low + 1));
}

static float clamped(double value)
{
    return (float)fmin(fmax(value, -FLT_MAX), FLT_MAX);
}

/* Sometimes zero or a power of two, where cell edges and size classes tend to lie. */
static double magnitude(recipe *r, int exponent)
{
    uint32_t choice = random_below(&r->random, 16);
    if (choice == 0) return 0;
    double mantissa = choice < 5 ? 1 : random_between(&r->random, 1, 2);
    return ldexp(mantissa, exponent + random_int(&r->random, -r->spread, r->spread));
}

static double either_sign(recipe *r, double value)
{
    return random_below(&r->random, 2) ? value : -value;
}

static float nudged(recipe *r, float value)
{
    int ulps = random_int(&r->random, -2, 2);
    for (int k = ulps; k < 0; k++) value = nextafterf(value, -FLT_MAX);
    for (int k = 0; k < ulps; k++) value = nextafterf(value, FLT_MAX);
    return value;
}

static float position(recipe *r, uint32_t axis)
{
    return clamped(r->origin[axis] + either_sign(r, magnitude(r, r->position_exponent)));
}

static recipe make_recipe(uint64_t seed, int highest_size_exponent)
{
    static const int spreads[] = {0, 0, 1, 3, 12, 40, 140};
    recipe r = {.random = {seed}};
    r.spread = spreads[random_below(&r.random, sizeof spreads / sizeof *spreads)];
    int lowest = random_below(&r.random, 4) ? -42 : LOWEST_EXPONENT;
    r.size_exponent = random_int(&r.random, lowest, highest_size_exponent);
    r.position_exponent = r.size_exponent + random_int(&r.random, 0, 8);
    for (int axis = 0; axis < 3; axis++) {
        int exponent = random_below(&r.random, 4)
                           ? r.size_exponent + random_int(&r.random, 0, 30)
                           : random_int(&r.random, LOWEST_EXPONENT, HIGHEST_EXPONENT);
        if (random_below(&r.random, 2)) r.origin[axis] = either_sign(&r, magnitude(&r, exponent));
    }
    return r;
}

/* A unit vector, along an axis half of the time. */
static void direction(recipe *r, uint32_t dims, double unit[3])
{
    bool oblique = random_below(&r->random, 2);
    uint32_t main_axis = random_below(&r->random, dims);
    for (uint32_t axis = 0; axis < dims; axis++)
        unit[axis] = oblique ? random_between(&r->random, -1, 1) : 0;
    unit[main_axis] = either_sign(r, 1);
    double length = sqrt(unit[0] * unit[0] + unit[1] * unit[1] + unit[2] * unit[2]);
    for (uint32_t axis = 0; axis < dims; axis++) unit[axis] /= length;
}

static void make_sphere(recipe *r, uint32_t dims, const float *neighbour, float *row)
{
    row[dims] = (float)fmin(magnitude(r, r->size_exponent), 0x1p62);
    if (!neighbour) {
        for (uint32_t axis = 0; axis < dims; axis++) row[axis] = position(r, axis);
        return;
    }
    double reach = fmax(row[dims], 0x1p-39) + fmax(neighbour[dims], 0x1p-39), unit[3] = {0};
    direction(r, dims, unit);
    for (uint32_t axis = 0; axis < dims; axis++) {
        row[axis] = clamped(neighbour[axis] + reach * unit[axis]);
        if (unit[axis] != 0) row[axis] = nudged(r, row[axis]);
    }
}

static void make_box(recipe *r, uint32_t dims, const float *neighbour, float *row)
{
    uint32_t contact_axis = random_below(&r->random, dims);
    for (uint32_t axis = 0; axis < dims; axis++) {
        bool upward = random_below(&r->random, 2);
        float face =
            neighbour ? clamped(neighbour[upward ? dims + axis : axis]) : position(r, axis);
        if (axis == contact_axis) face = nudged(r, face);
        double side = magnitude(r, r->size_exponent);
        float far_face = clamped(upward ? face + side : face - side);
        if (random_below(&r->random, 100) == 0) far_face = upward ? INFINITY : -INFINITY;
        row[axis] = upward ? face : far_face;
        row[dims + axis] = upward ? far_face : face;
    }
}

scene scene_extreme(form kind, uint64_t seed)
{
    bool boxes = has_boxes(kind);
    recipe r = make_recipe(seed, boxes ? HIGHEST_EXPONENT : 62);
    uint32_t most = random_below(&r.random, 8) ? 60 : 600;
    scene s = scene_pile(kind, 2 + random_below(&r.random, most));
    size_t length = strlen(s.name);
    snprintf(s.name + length, sizeof s.name - length, " from seed %ju", (uintmax_t)seed);

    for (uint32_t i = 0; i < s.count; i++) {
        bool touching = i > 0 && random_below(&r.random, 4);
        const float *neighbour = touching ? scene_row(&s, random_below(&r.random, i)) : NULL;
        (boxes ? make_box : make_sphere)(&r, s.dims, neighbour, scene_row(&s, i));
    }
    return s;
}
