#include "extreme_periodic_scene.h"

#include "periodic_scene.h"
#include "random.h"

#include <math.h>

/* What the entities of one scene have in common. */
typedef struct recipe {
    rng random;
    double largest_radius;
    int octaves;        /* How far radii go below the largest. */
    int origin[3];      /* In periods. */
    int spread;         /* How many periods an entity may be from that origin, */
    bool only_outliers; /* or only a few of them, the rest being within one. */
} recipe;

static void rotate(cell *c, int first_axis, int second_axis, double angle)
{
    for (int k = 0; k < 3; k++) {
        const double u = c->edges[k][first_axis], v = c->edges[k][second_axis];
        c->edges[k][first_axis] = u * cos(angle) - v * sin(angle);
        c->edges[k][second_axis] = u * sin(angle) + v * cos(angle);
    }
}

/* Some are far longer one way than another, and some skewed to a fair part of the limit. */
static cell random_cell(rng *random, uint32_t dims)
{
    const uint32_t choice = one_in(random, 4) ? ORTHOGONAL : random_below(random, CELL_COUNT);
    cell c = cells[choice];
    if (choice == ORTHOGONAL && one_in(random, 2)) c.open[random_below(random, dims)] = true;
    if (choice == SHARP) {
        const double stretch = ldexp(1, random_int(random, 0, 6));
        for (int k = 0; k < 3; k++) c.edges[k][0] *= stretch;
    }
    if (one_in(random, 3)) {
        const uint32_t k = random_below(random, dims);
        const double stretch = ldexp(1, random_int(random, 1, 8));
        for (int axis = 0; axis < 3; axis++) c.edges[k][axis] *= stretch;
    } else if (one_in(random, 3)) {
        rotate(&c, 0, 1, random_real(random, 0, 7));
        if (dims == 3) rotate(&c, 1, 2, random_real(random, 0, 7));
    }
    return c;
}

static double random_width(rng *random, variant kind)
{
    const int lowest = is_float64(kind) ? -88 : -34;
    const int exponent = one_in(random, 2) ? 3 : random_int(random, lowest, 48);
    return ldexp(one_in(random, 3) ? 1 : random_real(random, 1, 2), exponent);
}

static recipe make_recipe(rng random, const scene *s, double width)
{
    static const int spreads[] = {0, 1, 1, 3, 1000, 1 << 18};
    recipe r = {.random = random};
    r.largest_radius = (s->reach == NPR_REACH_MAX ? 0.4995 : 0.24975) * width;
    r.largest_radius = ldexp(r.largest_radius, -random_int(&r.random, 0, 3));
    if (one_in(&r.random, 4))
        r.largest_radius = ldexp(r.largest_radius, -random_int(&r.random, 0, s->float64 ? 55 : 26));
    r.octaves = one_in(&r.random, 2) ? 0 : random_int(&r.random, 1, 12);
    r.spread = spreads[random_below(&r.random, sizeof spreads / sizeof *spreads)];
    r.only_outliers = one_in(&r.random, 2);
    const int farthest = one_in(&r.random, 4) ? 1 << random_int(&r.random, 0, 18) : 0;
    for (int k = 0; k < 3; k++) r.origin[k] = random_int(&r.random, -farthest, farthest);
    return r;
}

static double random_radius(recipe *r)
{
    const uint32_t choice = random_below(&r->random, 16);
    const double mantissa = choice == 0 ? 0 : choice < 6 ? 1 : random_real(&r->random, 0.5, 1);
    return ldexp(mantissa * r->largest_radius, -random_int(&r->random, 0, r->octaves));
}

/* At a corner of the cell, on one of its edges or faces, or inside it. */
static void put_alone(recipe *r, scene *s, uint32_t i)
{
    if (one_in(&r->random, 4)) return;
    double counts[3];
    for (int k = 0; k < 3; k++)
        counts[k] = one_in(&r->random, 3) ? random_real(&r->random, 0, 1) : 0;
    scene_place(s, i, (double[3]){0}, 0);
    scene_move_by_edges(s, i, counts);
}

static void put_beside(recipe *r, scene *s, uint32_t i, uint32_t neighbour, double radius)
{
    double centre[3], unit[3];
    scene_centre(s, neighbour, centre);
    random_direction(&r->random, s->dims, unit);
    double reach = radius + scene_radius(s, neighbour);
    if (s->boxes)
        reach /= fmax(fmax(fabs(unit[0]), fabs(unit[1])), fabs(unit[2]));
    else
        reach = scene_reach(s, radius, scene_radius(s, neighbour));
    for (int axis = 0; axis < 3; axis++) centre[axis] += reach * unit[axis];
    scene_place(s, i, centre, radius);
}

/* Moves an entity to one of its images, give or take an ulp or two. */
static void displace(recipe *r, scene *s, uint32_t i)
{
    const int spread = r->only_outliers && !one_in(&r->random, 16) ? r->spread > 0 : r->spread;
    double counts[3];
    for (int k = 0; k < 3; k++) counts[k] = r->origin[k] + random_int(&r->random, -spread, spread);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        const int ulps = one_in(&r->random, 2) ? 0 : random_int(&r->random, -2, 2);
        for (uint32_t column = axis; column < (s->boxes ? 2 : 1) * s->dims; column += s->dims) {
            double value = scene_get(s, i, column) + scene_along_edges(s, counts, axis);
            scene_set(s, i, column, scene_nudged(s, value, ulps));
        }
    }
}

scene scene_extreme_periodic(variant kind, npr_reach reach, uint64_t seed)
{
    rng random = {seed};
    const cell proportions = random_cell(&random, dims_of(kind));
    const double width = random_width(&random, kind);
    const uint32_t most = one_in(&random, 8) ? 300 : 50;
    scene s = scene_in_cell(kind, proportions, width, 2 + random_below(&random, most), seed);
    s.reach = reach;
    scene_name_seed(&s, seed);
    recipe r = make_recipe(random, &s, width);
    for (uint32_t i = 0; i < s.count; i++) {
        const double radius = scene_rounded(&s, random_radius(&r));
        if (i == 0 || one_in(&r.random, 4)) {
            put_alone(&r, &s, i);
            scene_resize(&s, i, radius);
        } else {
            put_beside(&r, &s, i, random_below(&r.random, i), radius);
        }
    }
    for (uint32_t i = 0; i < s.count; i++) displace(&r, &s, i);
    scene_collapse_wide_boxes(&s);
    return s;
}
