#include "space.h"

#include <float.h>

typedef double Vector[3];

static double dot(const Vector a, const Vector b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Takes from `vector` its part along each of `count` unit vectors, and then makes it one too.
 * Returns the length that was left. */
static double make_perpendicular(Vector vector, Vector *units, int count)
{
    for (int k = 0; k < count; k++) {
        const double part = dot(vector, units[k]);
        FOR_AXES (axis) vector[axis] -= part * units[k][axis];
    }
    const double length = sqrt(dot(vector, vector));
    FOR_AXES (axis) vector[axis] = length > 0 ? vector[axis] / length : 0;
    return length;
}

/* Fills `units` with a basis of the edges that are not zero, taking edge `last` last. Returns that
 * edge's width, or zero if it is open. */
static double span_edges(Vector *edges, int last, Vector *units, int *count)
{
    double width = 0;
    for (int step = 1; step <= 3; step++) {
        memcpy(units[*count], edges[(last + step) % 3], sizeof(Vector));
        width = make_perpendicular(units[*count], units, *count);
        *count += width > 0;
    }
    return width;
}

/* An open direction's normal comes from the axis that has the least in common with the rest. An
 * axis that no edge touches is thus kept exactly, however far out along it a shape lies. */
static void find_open_normals(Space *space, Vector *edges)
{
    Vector units[3];
    int count = 0;
    span_edges(edges, 0, units, &count);
    FOR_AXES (k) {
        if (space->widths[k] > 0) continue;
        double most_left = 0;
        FOR_AXES (step) {
            Vector axis = {0};
            axis[(k + step) % 3] = 1;
            const double left = make_perpendicular(axis, units, count);
            if (left > most_left) memcpy(space->normals[k], axis, sizeof axis);
            most_left = greater(left, most_left);
        }
        memcpy(units[count++], space->normals[k], sizeof(Vector));
    }
}

/* The slack is several times what the rule and the wrap can round by together. The rule's
 * offset is a sum of whole edges, which a skewed cell makes longer than the distance covered. */
static void measure_cell(Space *space, Vector *edges, double rounding)
{
    double skew = 0;
    FOR_AXES (k) {
        Vector units[3];
        int count = 0;
        space->widths[k] = span_edges(edges, k, units, &count);
        if (space->widths[k] == 0) continue;
        memcpy(space->normals[k], units[count - 1], sizeof(Vector));
        space->inverse_widths[k] = 1 / space->widths[k];
        skew += sqrt(dot(edges[k], edges[k])) / space->widths[k];
    }
    find_open_normals(space, edges);
    space->slack =
        space->is_skewed ? (64 + 16 * skew) * rounding + 0x1p-46 * skew * skew : 32 * rounding;
}

Space npr_mpi_space_of(const Form *form)
{
    const bool is_wide = form->type == NPR_FLOAT64;
    Space space = {.least_pad = is_wide ? 0x1p-450 : 0x1p-39};
    if (form->boxes) space.least_pad = is_wide ? DBL_MIN : FLT_MIN;
    Vector edges[3] = {{0}}; /* As the rule sees them. */
    FOR_AXES (k) {
        FOR_AXES (axis) {
            const double value = form->lattice[k][axis];
            if (fabs(value) < (is_wide ? 0x1p-110 : 0x1p-60)) continue;
            edges[k][axis] = is_wide ? value : (float)value;
            space.is_periodic = space.is_touched[axis] = true;
            space.is_skewed |= axis != k;
        }
    }
    if (space.is_periodic) measure_cell(&space, edges, is_wide ? 0x1p-53 : 0x1p-24);
    return space;
}
