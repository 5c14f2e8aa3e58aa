#include "long_boxes.h"

#include "base/reduction.h"

#include <math.h>

#define MAX_CELLS 64

/* How far one cell extends along an axis. */
static double extent_of(const WideSpace *space, uint32_t axis)
{
    const double *components = space->edges_by_axis[axis];
    return fabs(components[0]) + fabs(components[1]) + fabs(components[2]);
}

static bool repeats_along(const WideSpace *space, uint32_t dims, uint32_t axis)
{
    for (uint32_t k = 0; k < dims; k++)
        if (!(space->periodic >> k & 1) && fabs(space->normals[k][axis]) > 0x1p-20) return false;
    return true;
}

void npr_shorten_side(const WideSpace *space, uint32_t dims, uint32_t axis, double *low,
                      double *high)
{
    const double longest = MAX_CELLS * extent_of(space, axis);
    if (*high - *low <= longest || !repeats_along(space, dims, axis)) return;
    if (!space->is_skewed || isinf(*low) || isinf(*high)) {
        *low = -longest / 2;
        *high = longest / 2;
        return;
    }
    const double middle = fmax(*low, fmin(*high, 0));
    /* It grows with `middle`, or else rounding could leave nothing. */
    const double reach = fmax(longest / 2, fabs(middle));
    *low = fmax(*low, middle - reach);
    *high = fmin(*high, middle + reach);
}

/* Of unit length, unless it is zero. */
static void cross_direction(const double *a, const double *b, double *product)
{
    for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        product[axis] = a[u] * b[v] - a[v] * b[u];
    }
    const double length = sqrt(dot(product, product));
    for (int axis = 0; axis < 3 && length > 0; axis++) product[axis] /= length;
}

/* The basis is reduced in units of the box's sides, so that few of its planes and lines cross the
 * box without a lattice point in it. A thin side counts for more, as entities add their own. */
void npr_plan_images(const WideSpace *space, const double sides[3],
                     double vectors[IMAGE_VECTORS][3])
{
    const double thinnest = sqrt(space->near_squared) / 8;
    double units[3];
    double edges[3][3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double side = fmax(fmin(sides[axis], MAX_CELLS * extent_of(space, axis)), thinnest);
        units[axis] = ldexp(1, ilogb(side)); /* A power of two scales exactly. */
        for (int k = 0; k < 3; k++) edges[k][axis] = space->edges_by_axis[axis][k] / units[axis];
    }
    npr_reduce_lattice(edges);
    double ranks[3];
    for (int k = 0; k < 3; k++)
        ranks[k] = dot(edges[k], edges[k]) > 0 ? dot(edges[k], edges[k]) : INFINITY;
    for (int k = 0; k < 3; k++) {
        int place = 0;
        for (int j = 0; j < 3; j++) place += ranks[j] < ranks[k] || (ranks[j] == ranks[k] && j < k);
        for (int axis = 0; axis < 3; axis++) vectors[place][axis] = edges[k][axis] * units[axis];
    }
    const double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int axis = 0; axis < 3; axis++)
        cross_direction(vectors[0], axes[axis], vectors[ACROSS_LINES + axis]);
    cross_direction(vectors[0], vectors[1], vectors[ACROSS_PLANES]);
}
