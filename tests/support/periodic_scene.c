#include "periodic_scene.h"

#include "lattice.h"
#include "random.h"

#include <math.h>

/* clang-format off */
const cell cells[CELL_COUNT] = {
    [ORTHOGONAL] = {.edges = {{1.1, 0, 0}, {0, 1, 0}, {0, 0, 1.3}}},
    [CHANNEL]    = {.edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1.2}}, .open = {[1] = true}},
    [TRICLINIC]  = {.edges = {{1.2, 0, 0}, {0.55, 1.1, 0}, {-0.4, 0.5, 1}}},
    [OBLIQUE]    = {.edges = {{-0.5, 1, 0.3}, {1, 0.4, -0.2}, {0.3, -0.2, 1.1}}},
    [SHARP]      = {.edges = {{3, 0.5, 0}, {3, -0.5, 0.1}, {3, 0, 1}}},
    [SLAB]       = {.edges = {{-0.5, 1, 0.3}, {1, 0.4, -0.2}, {0.3, -0.2, 1.1}}, .open = {true}},
    [WIRE]       = {.edges = {{-0.5, 1, 0.3}, {1, 0.4, -0.2}, {0.3, -0.2, 1.1}},
                    .open = {false, true, true}},
};
/* clang-format on */

static void set_lattice(scene *s, const cell *c, double scale)
{
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++)
            s->lattice[k][axis] = c->open[k] ? 0 : scale * c->edges[k][axis];
}

scene scene_in_cell(variant kind, cell proportions, double width, uint32_t count, uint64_t seed)
{
    scene s = scene_block(kind, count, (float[3]){0}, seed);
    set_lattice(&s, &proportions, 1);
    const double scale = width / lattice_of(&s).least_width;
    set_lattice(&s, &proportions, scale);
    rng random = {~seed};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < s.dims; k++) {
            double share = random_real(&random, 0, scale);
            for (uint32_t axis = 0; axis < s.dims; axis++)
                scene_move(&s, i, axis, share * proportions.edges[k][axis]);
        }
    }
    return s;
}

scene scene_periodic(variant kind, cell proportions, uint32_t count, uint64_t seed)
{
    double width = dims_of(kind) == 3 ? cbrt(0.4 * count) : sqrt(0.4 * count);
    double least = has_boxes(kind) ? 5 : 4; /* Over twice the largest shape with a margin. */
    return scene_in_cell(kind, proportions, fmax(width, least), count, seed);
}

void scene_set_period(scene *s, double period)
{
    set_lattice(s, &(cell){.edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, period);
}

double scene_along_edges(const scene *s, const double counts[3], uint32_t axis)
{
    double distance = 0;
    for (uint32_t k = 0; k < 3; k++)
        if (k < s->dims) distance += counts[k] * scene_rounded(s, s->lattice[k][axis]);
    return distance;
}

void scene_move_by_edges(scene *s, uint32_t i, const double counts[3])
{
    for (uint32_t axis = 0; axis < s->dims; axis++)
        scene_move(s, i, axis, scene_along_edges(s, counts, axis));
}

void scene_unwrap(scene *s, int periods, uint64_t seed)
{
    rng random = {seed};
    for (uint32_t i = 0; i < s->count; i++) {
        double counts[3];
        for (int k = 0; k < 3; k++) counts[k] = random_int(&random, -periods, periods);
        scene_move_by_edges(s, i, counts);
    }
    scene_collapse_wide_boxes(s);
}

void scene_wrap(scene *s)
{
    const lattice l = lattice_of(s);
    for (uint32_t i = 0; i < s->count; i++) {
        double x[3], counts[3];
        scene_centre(s, i, x);
        for (int k = 0; k < 3; k++)
            counts[k] = -floor(l.duals[k][0] * x[0] + l.duals[k][1] * x[1] + l.duals[k][2] * x[2]);
        scene_move_by_edges(s, i, counts);
    }
}

static bool is_too_wide(const scene *s, const lattice *l, uint32_t i)
{
    double shares[3] = {0}; /* Of each of the cell's widths. */
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        if (!l->touches[axis]) continue;
        double side = scene_get(s, i, s->dims + axis) - scene_get(s, i, axis);
        for (int k = 0; k < 3; k++) shares[k] += fabs(l->duals[k][axis]) * side;
    }
    return fmax(fmax(shares[0], shares[1]), shares[2]) > 0.4999;
}

void scene_collapse_wide_boxes(scene *s)
{
    const lattice l = lattice_of(s);
    for (uint32_t i = 0; s->boxes && i < s->count; i++) {
        if (!is_too_wide(s, &l, i)) continue;
        for (uint32_t axis = 0; axis < s->dims; axis++)
            if (l.touches[axis]) scene_set(s, i, s->dims + axis, scene_get(s, i, axis));
    }
}
