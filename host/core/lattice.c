#include "lattice.h"

#include <math.h>
#include <string.h>

#define MAX_WIDTH 0x1p60
#define MAX_SKEW 1024 /* An edge's length over its width. */

typedef SPACE_OF(double) WideSpace;
typedef SPACE_OF(float) NarrowSpace;
typedef double Vector[3];

_Static_assert(sizeof(WideSpace) == sizeof(PackedSpace), "SPACE_NUMBERS counts a space's numbers");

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
        for (int axis = 0; axis < 3; axis++) vector[axis] -= part * units[k][axis];
    }
    const double length = sqrt(dot(vector, vector));
    for (int axis = 0; axis < 3 && length > 0; axis++) vector[axis] /= length;
    return length;
}

/* Leaves a basis of the periodic edges in `units`, of which the last is edge `last`'s normal, and
 * returns that edge's width. */
static double span_edges(Vector *edges, uint32_t periodic, int last, Vector *units, int *count)
{
    double width = 0;
    *count = 0;
    for (int step = 1; step <= 3; step++) {
        const int k = (last + step) % 3;
        if (!(periodic >> k & 1)) continue;
        memcpy(units[*count], edges[k], sizeof(Vector));
        width = make_perpendicular(units[*count], units, *count);
        ++*count;
    }
    return width;
}

/* An open direction's normal comes from the axis that has the least in common with the rest. */
static void find_open_normals(WideSpace *space, Vector *edges, int dims)
{
    Vector units[3];
    int count = 0;
    span_edges(edges, space->periodic, 0, units, &count);
    for (int k = 0; k < dims; k++) {
        if (space->periodic >> k & 1) continue;
        double most_left = 0;
        for (int step = 0; step < dims; step++) {
            Vector axis = {0};
            axis[(k + step) % dims] = 1;
            double left = make_perpendicular(axis, units, count);
            if (left > most_left) memcpy(space->normals[k], axis, sizeof axis);
            most_left = fmax(left, most_left);
        }
        memcpy(units[count++], space->normals[k], sizeof(Vector));
    }
}

static double least_width(Form form)
{
    return form & FORM_FLOAT64 ? 0x1p-90 : 0x1p-40;
}

/* The edges as the rule sees them: in the shapes' type, with no component so small that a product
 * could be subnormal. */
static npr_status read_edges(Engine *engine, const npr_shapes *shapes, Form form, Vector *edges,
                             WideSpace *space)
{
    const int dims = (int)dims_of(form);
    bool has_periods = false;
    bool has_lattice = false;
    for (int k = 0; k < dims; k++) {
        if (!(shapes->periods[k] >= 0)) {
            return FAIL(engine, NPR_ERROR_ARGUMENT, "shapes.periods[%d] is %g, not a length", k,
                        shapes->periods[k]);
        }
        has_periods |= shapes->periods[k] != 0;
        for (int axis = 0; axis < dims; axis++) {
            has_lattice |= shapes->lattice[k][axis] != 0;
            double value = shapes->lattice[k][axis] + (axis == k ? shapes->periods[k] : 0);
            if (!(fabs(value) <= MAX_SKEW * MAX_WIDTH)) {
                return FAIL(engine, NPR_ERROR_ARGUMENT,
                            "shapes: edge %d of the periodic cell has the value %g", k, value);
            }
            space->periodic |= (uint32_t)(value != 0) << k;
            if (fabs(value) < 0x1p-20 * least_width(form)) continue;
            edges[k][axis] = space->edges_by_axis[axis][k] =
                form & FORM_FLOAT64 ? value : (float)value;
            space->touched |= 1U << axis;
            space->is_skewed |= axis != k || value < 0;
        }
    }
    if (!has_periods || !has_lattice) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "shapes: give periods or a lattice, but not both");
}

/* Returns through `skew` the sum of each edge's length over its width. */
static npr_status measure_cell(Engine *engine, Form form, Vector *edges, WideSpace *space,
                               double *skew)
{
    for (int k = 0; k < 3; k++) {
        if (!(space->periodic >> k & 1)) continue;
        Vector units[3];
        int count = 0;
        const double width = span_edges(edges, space->periodic, k, units, &count);
        const double length = sqrt(dot(edges[k], edges[k]));
        if (length > MAX_SKEW * width) {
            return FAIL(engine, NPR_ERROR_ARGUMENT,
                        "shapes.lattice is flat, or nearly: edge %d is %g long, and the cell is "
                        "only %g wide across it",
                        k, length, width);
        }
        if (width < least_width(form) || width > MAX_WIDTH) {
            return FAIL(engine, NPR_ERROR_ARGUMENT,
                        "shapes: the periodic cell's width %d is %g, not between %g and %g", k,
                        width, least_width(form), MAX_WIDTH);
        }
        for (int axis = 0; axis < 3; axis++) {
            space->normals[k][axis] = units[count - 1][axis];
            space->duals[k][axis] = units[count - 1][axis] / width;
        }
        space->widths[k] = width;
        space->inverse_widths[k] = 1 / width;
        space->near_squared = fmin(space->near_squared, 0.249 * width * width);
        *skew += length / width;
    }
    find_open_normals(space, edges, (int)dims_of(form));
    return NPR_OK;
}

/* For each unit of a shape's largest coordinate, in roundings: 2 for the rule's difference and
 * offset, 5 for a proxy's wrap, growth and move across a face, and 4 for a wrap that goes the wrong
 * way at a tie. A skewed cell adds sums of products, over up to root 3 times the distance, and the
 * error of its normals. */
static double slack_for(Form form, bool is_skewed, double skew)
{
    const double rounding = form & FORM_FLOAT64 ? 0x1p-53 : 0x1p-24;
    if (!is_skewed) return 12 * rounding;
    return 1.75 * (18 + 5 * skew) * rounding + 0x1p-48 * skew * skew;
}

static void pack_space(const WideSpace *space, Form form, PackedSpace *packed)
{
    memcpy(packed, space, sizeof *packed);
    if (form & FORM_FLOAT64) return;
    double wide[SPACE_NUMBERS];
    float narrow[2 * SPACE_NUMBERS] = {0};
    memcpy(wide, packed->numbers, sizeof wide);
    for (int k = 0; k < SPACE_NUMBERS; k++) narrow[k] = (float)wide[k];
    memcpy(packed->numbers, narrow, sizeof narrow);
}

npr_status npr_resolve_space(Engine *engine, const npr_shapes *shapes, Source *source)
{
    const Form form = source->form;
    if ((unsigned)shapes->reach > NPR_REACH_MAX) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "shapes.reach %d is not an npr_reach",
                    (int)shapes->reach);
    }
    if (shapes->reach == NPR_REACH_MAX && is_boxes(form))
        return FAIL(engine, NPR_ERROR_ARGUMENT, "shapes.reach is for spheres, and these are boxes");

    WideSpace space = {.reach_is_max = shapes->reach == NPR_REACH_MAX, .near_squared = INFINITY};
    Vector edges[3] = {{0}};
    double skew = 0;
    TRY(read_edges(engine, shapes, form, edges, &space));
    if (!space.periodic && !space.reach_is_max) return NPR_OK;
    TRY(measure_cell(engine, form, edges, &space, &skew));

    space.slack = slack_for(form, space.is_skewed, skew);
    pack_space(&space, form, &source->space);
    source->form |= FORM_IN_SPACE;
    return NPR_OK;
}

bool npr_same_space(const PackedSpace *a, const PackedSpace *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool npr_is_periodic(const PackedSpace *space)
{
    return space->flags[offsetof(WideSpace, periodic) / sizeof(uint32_t)];
}

bool npr_is_skewed(const PackedSpace *space)
{
    return space->flags[offsetof(WideSpace, is_skewed) / sizeof(uint32_t)];
}

double npr_width_of(const PackedSpace *space, Form form, int edge)
{
    WideSpace wide;
    NarrowSpace narrow;
    memcpy(&wide, space, sizeof wide);
    memcpy(&narrow, space, sizeof narrow);
    return form & FORM_FLOAT64 ? wide.widths[edge] : narrow.widths[edge];
}
