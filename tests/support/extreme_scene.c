#include "extreme_scene.h"

#include "random.h"

#include <math.h>

enum { LARGEST_RADIUS_EXPONENT = 62 };

/* Exponents just past what a type can hold or tell apart. */
typedef struct limits {
    int lowest, highest, least_radius, precision;
} limits;

static const limits float32_limits = {-150, 128, -42, 30}, float64_limits = {-1075, 1024, -453, 59};

/* What the entities of one scene have in common. */
typedef struct recipe {
    rng random;
    int size_exponent, position_exponent;
    int spread; /* How far each exponent strays, either way. */
    double origin[3];
} recipe;

static double clamped(const scene *s, double value)
{
    return scene_nudged(s, value, 0);
}

static double nudged(recipe *r, const scene *s, double value)
{
    return scene_nudged(s, value, random_int(&r->random, -2, 2));
}

/* Sometimes zero or a power of two, where cell edges and size classes tend to lie. */
static double magnitude(recipe *r, int exponent)
{
    uint32_t choice = random_below(&r->random, 16);
    if (choice == 0) return 0;
    double mantissa = choice < 5 ? 1 : random_real(&r->random, 1, 2);
    return ldexp(mantissa, exponent + random_int(&r->random, -r->spread, r->spread));
}

static double either_sign(recipe *r, double value)
{
    return one_in(&r->random, 2) ? -value : value;
}

static double position(recipe *r, const scene *s, uint32_t axis)
{
    return clamped(s, r->origin[axis] + either_sign(r, magnitude(r, r->position_exponent)));
}

static recipe make_recipe(variant kind, uint64_t seed)
{
    const limits type = is_float64(kind) ? float64_limits : float32_limits;
    const int spreads[] = {0, 0, 1, 3, 12, 40, type.highest + 12};
    recipe r = {.random = {seed}};
    r.spread = spreads[random_below(&r.random, sizeof spreads / sizeof *spreads)];
    int lowest = one_in(&r.random, 4) ? type.lowest : type.least_radius;
    int highest = has_boxes(kind) ? type.highest : LARGEST_RADIUS_EXPONENT;
    if (is_float64(kind) && one_in(&r.random, 3)) { /* Or everyday sizes would be rare. */
        lowest = float32_limits.least_radius;
        highest = LARGEST_RADIUS_EXPONENT;
    }
    r.size_exponent = random_int(&r.random, lowest, highest);
    r.position_exponent = r.size_exponent + random_int(&r.random, 0, 8);
    for (int axis = 0; axis < 3; axis++) {
        int exponent = one_in(&r.random, 4)
                           ? random_int(&r.random, type.lowest, type.highest)
                           : r.size_exponent + random_int(&r.random, 0, type.precision);
        if (one_in(&r.random, 2)) r.origin[axis] = either_sign(&r, magnitude(&r, exponent));
    }
    return r;
}

/* Here and for a box, an entity that is its own neighbour stands alone. */
static void make_sphere(recipe *r, scene *s, uint32_t i, uint32_t neighbour)
{
    scene_set(s, i, s->dims, fmin(magnitude(r, r->size_exponent), 0x1p62));
    if (neighbour == i) {
        for (uint32_t axis = 0; axis < s->dims; axis++) scene_set(s, i, axis, position(r, s, axis));
        return;
    }
    double reach = scene_reach(s, scene_radius(s, i), scene_radius(s, neighbour)), unit[3];
    random_direction(&r->random, s->dims, unit);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        double centre = scene_get(s, neighbour, axis) + reach * unit[axis];
        scene_set(s, i, axis, unit[axis] != 0 ? nudged(r, s, centre) : centre);
    }
}

static void make_box(recipe *r, scene *s, uint32_t i, uint32_t neighbour)
{
    uint32_t contact_axis = random_below(&r->random, s->dims);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        bool upward = one_in(&r->random, 2);
        double face = neighbour == i
                          ? position(r, s, axis)
                          : clamped(s, scene_get(s, neighbour, upward ? s->dims + axis : axis));
        if (axis == contact_axis) face = nudged(r, s, face);
        double side = magnitude(r, r->size_exponent);
        double far_face = clamped(s, upward ? face + side : face - side);
        if (one_in(&r->random, 100)) far_face = upward ? INFINITY : -INFINITY;
        scene_set(s, i, axis, upward ? face : far_face);
        scene_set(s, i, s->dims + axis, upward ? far_face : face);
    }
}

scene scene_extreme_with_reach(variant kind, npr_reach reach, uint64_t seed)
{
    recipe r = make_recipe(kind, seed);
    uint32_t most = one_in(&r.random, 8) ? 600 : 60;
    scene s = scene_pile(kind, 2 + random_below(&r.random, most));
    s.reach = reach;
    scene_name_seed(&s, seed);
    for (uint32_t i = 0; i < s.count; i++) {
        uint32_t neighbour = one_in(&r.random, 4) ? i : random_below(&r.random, i);
        (s.boxes ? make_box : make_sphere)(&r, &s, i, neighbour);
    }
    return s;
}

scene scene_extreme(variant kind, uint64_t seed)
{
    return scene_extreme_with_reach(kind, NPR_REACH_SUM, seed);
}
