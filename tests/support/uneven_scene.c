#include "uneven_scene.h"

#include "lattice.h"
#include "periodic_scene.h"
#include "random.h"
#include "variants.h"

#include <math.h>

#define ANY_OF(random, ...)                                                                        \
    (((const double[]){__VA_ARGS__})[random_below(random, sizeof((const double[]){__VA_ARGS__}) /  \
                                                              sizeof(double))])

typedef struct population {
    double centre[3], extent[3]; /* Of the block that its centres fill. */
    double radius, decades;      /* The largest radius, and how far the others fall below it. */
    uint32_t long_axes;          /* A bit for each, on which a box also has these: */
    double below, above;
    bool turns;        /* Each box takes the axes in an order of its own. */
    bool is_flush;     /* The boxes end together on their long axes. */
    uint32_t distinct; /* Rows, after which they repeat. */
} population;

/* `side` is that of a cube in which the scene's entities would be a unit apart. */
static population random_population(rng *random, const scene *s, double side)
{
    population p = {.radius = ANY_OF(random, 0, 1e-4, 0.05, 0.25, 0.25, 0.5, 0.5, 2),
                    .decades = ANY_OF(random, 0, 0, 0.3, 2, 6),
                    .turns = one_in(random, 3),
                    .is_flush = one_in(random, 2),
                    .distinct = (uint32_t)ANY_OF(random, 1e9, 1e9, 1e9, 1e9, 1000, 30, 1)};
    const double spread = ANY_OF(random, 1e-3, 0.1, 1, 1, 1, 1, 4, 100);
    const double distance = ANY_OF(random, 0, 0, 0, 0.7, side, 1e4);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        p.centre[axis] = distance * random_int(random, -1, 1);
        p.extent[axis] = side * spread * ANY_OF(random, 0, 1, 1, 1, 1, 1, 1, 30);
    }
    if (!s->boxes || one_in(random, 3)) return p;
    p.long_axes = 1 + random_below(random, (1U << s->dims) - 2);
    p.above = ANY_OF(random, 3, side / 4, side, 1e6, 1e30, INFINITY, INFINITY);
    p.below = one_in(random, 3) ? 0 : p.above;
    if (one_in(random, 6)) p.above = 0;
    return p;
}

static void place(scene *s, uint32_t i, const population *p, const lattice *cell_of_s, rng *random)
{
    const double longest = cell_of_s ? cell_of_s->least_width / 8 : INFINITY;
    const double radius = fmin(p->radius * pow(10, -random_real(random, 0, p->decades)), longest);
    const uint32_t turn = p->turns ? random_below(random, s->dims) : 0;
    double centre[3] = {0};
    for (uint32_t axis = 0; axis < s->dims; axis++)
        centre[axis] = p->centre[axis] + p->extent[axis] * random_real(random, -0.5, 0.5);
    scene_place(s, i, centre, radius);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        if (!(p->long_axes >> (axis + turn) % s->dims & 1)) continue;
        const double most = cell_of_s && cell_of_s->touches[axis] ? longest : INFINITY;
        const double middle = p->is_flush ? p->centre[axis] : centre[axis];
        scene_set(s, i, axis, middle - fmin(p->below, most));
        scene_set(s, i, s->dims + axis, middle + fmin(p->above, most));
    }
}

scene scene_uneven(int world, uint32_t count, uint64_t seed)
{
    rng random = {seed * 2 * PERIODIC + (uint64_t)world}; /* Each world has scenes of its own. */
    const variant kind = variant_of(world);
    const double side = pow(count, 1.0 / dims_of(kind));
    const int proportions = (int)ANY_OF(&random, ORTHOGONAL, CHANNEL, CHANNEL, TRICLINIC, SLAB);
    const double width = side * ANY_OF(&random, 0.3, 1, 1, 1, 50);
    scene s = world >= PERIODIC ? scene_in_cell(kind, cells[proportions], width, count, seed)
                                : scene_pile(kind, count);
    scene_name_seed(&s, seed);
    if (world >= PERIODIC && !s.boxes && one_in(&random, 4)) s.reach = NPR_REACH_MAX;
    const lattice cell_of_s = lattice_of(&s);
    for (uint32_t first = 0, end; first < count; first = end) {
        const population p = random_population(&random, &s, side);
        end = (uint32_t)fmin(first + count * ANY_OF(&random, 0.01, 0.1, 0.5, 0.5, 1, 1), count);
        for (uint32_t i = first; i < end; i++) {
            if (i - first < p.distinct)
                place(&s, i, &p, world >= PERIODIC ? &cell_of_s : NULL, &random);
            else
                scene_copy_row(&s, i, &s, i - p.distinct);
        }
    }
    const double smallest = s.float64 ? 0x1p-90 : 0x1p-25;
    scene_scale(&s, ANY_OF(&random, 1, 1, 1, smallest, 0x1p20));
    if (one_in(&random, 6)) s.groups = scene_labels(&s, (uint32_t)ANY_OF(&random, 2, 100), seed);
    return s;
}
