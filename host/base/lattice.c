#include "lattice.h"

#include "reduction.h"

#include <math.h>
#include <string.h>

#define MAX_WIDTH 0x1p60

/* No point is farther from its nearest image than half the root of the summed squares of the edges.
 * While that root is under this many widths, the 27 images that a query tries include that one. */
#define MILD_SHEAR 2.4

typedef double Vector[3];

_Static_assert(sizeof(WideSpace) == sizeof(PackedSpace), "SPACE_NUMBERS counts a space's numbers");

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

static double least_width(KernelVariant variant)
{
    return variant & VARIANT_FLOAT64 ? 0x1p-90 : 0x1p-40;
}

npr_status npr_check_edges(Message *message, double edges[3][3])
{
    for (int k = 0; k < 3; k++) {
        for (int axis = 0; axis < 3; axis++) {
            if (fabs(edges[k][axis]) <= MAX_SKEW * MAX_WIDTH) continue;
            return FAIL_WITH(message, NPR_ERROR_ARGUMENT,
                             "shapes: edge %d of the periodic cell has the value %g", k,
                             edges[k][axis]);
        }
    }
    return NPR_OK;
}

npr_status npr_read_edges(Message *message, const npr_shapes *shapes, int dims, double edges[3][3])
{
    bool has_periods = false;
    bool has_lattice = false;
    for (int k = 0; k < dims; k++) {
        if (!(shapes->periods[k] >= 0)) {
            return FAIL_WITH(message, NPR_ERROR_ARGUMENT, "shapes.periods[%d] is %g, not a length",
                             k, shapes->periods[k]);
        }
        has_periods |= shapes->periods[k] != 0;
        for (int axis = 0; axis < dims; axis++) {
            has_lattice |= shapes->lattice[k][axis] != 0;
            edges[k][axis] = shapes->lattice[k][axis] + (axis == k ? shapes->periods[k] : 0);
        }
    }
    TRY(npr_check_edges(message, edges));
    if (!has_periods || !has_lattice) return NPR_OK;
    return FAIL_WITH(message, NPR_ERROR_ARGUMENT,
                     "shapes: give periods or a lattice, but not both");
}

/* The edges as the rule sees them: in the shapes' type, with no component so small that a product
 * could be subnormal. */
static void round_edges(Vector *given, KernelVariant variant, Vector *edges, WideSpace *space)
{
    for (int k = 0; k < 3; k++) {
        for (int axis = 0; axis < 3; axis++) {
            const double value = given[k][axis];
            space->periodic |= (uint32_t)(value != 0) << k;
            if (fabs(value) < 0x1p-20 * least_width(variant)) continue;
            edges[k][axis] = space->edges_by_axis[axis][k] =
                variant & VARIANT_FLOAT64 ? value : (float)value;
            space->touched |= 1U << axis;
            space->is_skewed |= axis != k || value < 0;
        }
    }
}

static double length_of(const WideSpace *space, int k)
{
    const Vector edge = {space->edges_by_axis[0][k], space->edges_by_axis[1][k],
                         space->edges_by_axis[2][k]};
    return sqrt(dot(edge, edge));
}

npr_status npr_check_cell(Message *message, KernelVariant variant, const WideSpace *space,
                          double max_skew)
{
    for (int k = 0; k < 3; k++) {
        if (!(space->periodic >> k & 1)) continue;
        const double width = space->widths[k];
        if (length_of(space, k) > max_skew * width) {
            return FAIL_WITH(
                message, NPR_ERROR_ARGUMENT,
                "shapes.lattice is flat, or nearly: edge %d is %g long, and the cell is "
                "only %g wide across it",
                k, length_of(space, k), width);
        }
        if (width < least_width(variant) || width > MAX_WIDTH) {
            return FAIL_WITH(message, NPR_ERROR_ARGUMENT,
                             "shapes: the periodic cell's width %d is %g, not between %g and %g", k,
                             width, least_width(variant), MAX_WIDTH);
        }
    }
    return NPR_OK;
}

/* For each unit of a shape's largest coordinate, in roundings: 2 for the rule's difference and
 * offset, 5 for a proxy's wrap, growth and move across a face, and 4 for a wrap that goes the wrong
 * way at a tie. A skewed cell adds sums of products, over up to root 3 times the distance, and the
 * error of its normals. */
static double slack_for(KernelVariant variant, bool is_skewed, double skew)
{
    const double rounding = variant & VARIANT_FLOAT64 ? 0x1p-53 : 0x1p-24;
    if (!is_skewed) return 12 * rounding;
    return 1.75 * (18 + 5 * skew) * rounding + 0x1p-48 * skew * skew;
}

WideSpace npr_measure_cell(double given[3][3], KernelVariant variant, npr_reach reach)
{
    WideSpace space = {.reach_is_max = reach == NPR_REACH_MAX, .near_squared = INFINITY};
    Vector edges[3] = {{0}};
    round_edges(given, variant, edges, &space);
    if (!space.periodic && !space.reach_is_max) return space;
    double skew = 0; /* The sum of each edge's length over its width. */
    for (int k = 0; k < 3; k++) {
        if (!(space.periodic >> k & 1)) continue;
        Vector units[3];
        int count = 0;
        const double width = span_edges(edges, space.periodic, k, units, &count);
        if (width == 0) return space;
        for (int axis = 0; axis < 3; axis++) {
            space.normals[k][axis] = units[count - 1][axis];
            space.duals[k][axis] = units[count - 1][axis] / width;
        }
        space.widths[k] = width;
        space.inverse_widths[k] = 1 / width;
        space.near_squared = fmin(space.near_squared, 0.249 * width * width);
        skew += length_of(&space, k) / width;
    }
    find_open_normals(&space, edges, (int)dims_of(variant));
    space.slack = slack_for(variant, space.is_skewed, skew);
    return space;
}

static bool is_sharply_sheared(const WideSpace *space)
{
    double squares = 0;
    double narrowest = INFINITY;
    for (int k = 0; k < 3; k++) {
        if (!(space->periodic >> k & 1)) continue;
        squares += length_of(space, k) * length_of(space, k);
        narrowest = fmin(space->widths[k], narrowest);
    }
    return space->is_skewed && sqrt(squares) > MILD_SHEAR * narrowest;
}

void npr_pack_space(const WideSpace *space, KernelVariant variant, PackedSpace *packed)
{
    memcpy(packed, space, sizeof *packed);
    if (variant & VARIANT_FLOAT64) return;
    double wide[SPACE_NUMBERS];
    float narrow[2 * SPACE_NUMBERS] = {0};
    memcpy(wide, packed->numbers, sizeof wide);
    for (int k = 0; k < SPACE_NUMBERS; k++) narrow[k] = (float)wide[k];
    memcpy(packed->numbers, narrow, sizeof narrow);
}

npr_status npr_resolve_space(Message *message, const npr_shapes *shapes, Source *source)
{
    const KernelVariant variant = source->variant;
    if ((unsigned)shapes->reach > NPR_REACH_MAX) {
        return FAIL_WITH(message, NPR_ERROR_ARGUMENT, "shapes.reach %d is not an npr_reach",
                         (int)shapes->reach);
    }
    if (shapes->reach == NPR_REACH_MAX && is_boxes(variant))
        return FAIL_WITH(message, NPR_ERROR_ARGUMENT,
                         "shapes.reach is for spheres, and these are boxes");

    Vector edges[3] = {{0}};
    TRY(npr_read_edges(message, shapes, (int)dims_of(variant), edges));
    const WideSpace space = npr_measure_cell(edges, variant, shapes->reach);
    if (!space.periodic && !space.reach_is_max) return NPR_OK;
    TRY(npr_check_cell(message, variant, &space, MAX_SKEW));
    npr_pack_space(&space, variant, &source->space);
    source->variant |= VARIANT_IN_SPACE;
    return NPR_OK;
}

PackedSpace npr_space_for_queries(const npr_shapes *shapes, const Source *source)
{
    PackedSpace packed = source->space;
    Vector edges[3] = {{0}};
    if (!npr_is_periodic(&packed)) return packed;
    npr_read_edges(NULL, shapes, (int)dims_of(source->variant), edges);
    const WideSpace given = npr_measure_cell(edges, source->variant, shapes->reach);
    if (!is_sharply_sheared(&given) || !npr_reduce_lattice(edges)) return packed;
    WideSpace reduced = npr_measure_cell(edges, source->variant, shapes->reach);
    reduced.is_reduced = true;
    memcpy(reduced.given_duals, given.duals, sizeof given.duals);
    npr_pack_space(&reduced, source->variant, &packed);
    return packed;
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

WideSpace npr_unpack_space(const PackedSpace *packed, KernelVariant variant)
{
    PackedSpace widened = *packed;
    float narrow[SPACE_NUMBERS];
    memcpy(narrow, packed->numbers, sizeof narrow);
    for (int k = 0; k < SPACE_NUMBERS && !(variant & VARIANT_FLOAT64); k++)
        put_number(widened.numbers, (size_t)k, narrow[k], VARIANT_FLOAT64);
    WideSpace space;
    memcpy(&space, &widened, sizeof space);
    return space;
}

double npr_width_of(const PackedSpace *space, KernelVariant variant, int edge)
{
    return npr_unpack_space(space, variant).widths[edge];
}
