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

bool lattice_is_triclinic(const lattice *l)
{
    for (int k = 0; k < 3; k++)
        if (l->edges[k][(k + 1) % 3] != 0 || l->edges[k][(k + 2) % 3] != 0) return true;
    return false;
}
