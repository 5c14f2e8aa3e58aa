#include "lattice.h"

#include <math.h>
#include <string.h>

static double dot(const double u[3], const double v[3])
{
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

static void remove_part_along(double v[3], const double direction[3])
{
    double square = dot(direction, direction);
    if (square == 0) return;
    double share = dot(v, direction) / square;
    for (int axis = 0; axis < 3; axis++) v[axis] -= share * direction[axis];
}

/* The part of edge k that is perpendicular to the other edges, by Gram-Schmidt. */
static void find_height(const lattice *l, int k, double height[3])
{
    const double *first = l->edges[(k + 1) % 3];
    double second[3];
    memcpy(second, l->edges[(k + 2) % 3], sizeof second);
    memcpy(height, l->edges[k], sizeof second);
    remove_part_along(second, first);
    remove_part_along(height, first);
    remove_part_along(height, second);
}

lattice lattice_of(const scene *s)
{
    lattice l = {.least_width = INFINITY};
    for (uint32_t k = 0; k < s->dims; k++) {
        for (uint32_t axis = 0; axis < s->dims; axis++) {
            l.edges[k][axis] = scene_rounded(s, s->lattice[k][axis]);
            l.touches[axis] |= l.edges[k][axis] != 0;
        }
    }
    for (int k = 0; k < 3; k++) {
        double height[3];
        find_height(&l, k, height);
        double width = sqrt(dot(height, height));
        if (width == 0) continue;
        for (int axis = 0; axis < 3; axis++)
            l.duals[k][axis] = scene_rounded(s, height[axis] / width / width);
        l.least_width = fmin(l.least_width, width);
    }
    return l;
}

/* One pass of the reduction that docs/rules.md states. */
static bool shorten_edges(double edges[3][3])
{
    bool changed = false;
    for (int turn = 0; turn < 12; turn++) {
        double *edge = edges[turn / 4];
        const double *u = edges[(turn / 4 + 1) % 3], *v = edges[(turn / 4 + 2) % 3];
        double w[3];
        for (int axis = 0; axis < 3; axis++)
            w[axis] = (double[]){u[axis], v[axis], u[axis] + v[axis], u[axis] - v[axis]}[turn % 4];
        const double share = dot(w, w) == 0 ? 0 : dot(edge, w) / dot(w, w);
        if (fabs(share) <= 0.5 + 0x1p-20) continue;
        for (int axis = 0; axis < 3; axis++) edge[axis] -= round(share) * w[axis];
        changed = true;
    }
    return changed;
}

lattice lattice_for_queries(const scene *s)
{
    const lattice given = lattice_of(s);
    scene reduced = *s;
    double squares = 0;
    for (uint32_t k = 0; k < 3; k++) {
        squares += dot(given.edges[k], given.edges[k]);
        if (s->dims == 2) reduced.lattice[k][2] = reduced.lattice[2][k] = 0;
    }
    if (sqrt(squares) <= 2.4 * given.least_width || !shorten_edges(reduced.lattice)) return given;
    while (shorten_edges(reduced.lattice)) continue;

    scene periods = *s;
    memset(periods.lattice, 0, sizeof periods.lattice);
    bool orthogonal = true;
    for (int k = 0; k < 3; k++) {
        double *edge = reduced.lattice[k];
        const double noise = 0x1p-40 * sqrt(dot(edge, edge));
        for (int axis = 0; axis < 3; axis++) {
            edge[axis] = fabs(edge[axis]) > noise ? edge[axis] : 0;
            if (edge[axis] != 0) periods.lattice[axis][axis] = fabs(edge[axis]);
        }
        orthogonal &= (edge[0] != 0) + (edge[1] != 0) + (edge[2] != 0) < 2;
    }
    return lattice_of(orthogonal ? &periods : &reduced);
}

double lattice_shear(const lattice *l)
{
    double most = 1;
    for (int k = 0; k < 3; k++) {
        const double edge = sqrt(dot(l->edges[k], l->edges[k]));
        const double ratio = edge * sqrt(dot(l->duals[k], l->duals[k]));
        if (edge > 0) most = fmax(most, ratio > 0 ? ratio : INFINITY);
    }
    return most;
}

bool lattice_is_triclinic(const lattice *l)
{
    for (int k = 0; k < 3; k++)
        if (l->edges[k][(k + 1) % 3] != 0 || l->edges[k][(k + 2) % 3] != 0) return true;
    return false;
}
