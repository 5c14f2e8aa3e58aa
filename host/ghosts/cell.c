#include "cell.h"

#include "base/reduction.h"

#include <math.h>

#define SHARP_SHEAR 2   /* An edge's length over its width, above which many ghosts are in vain. */
#define MOST_STEPS 1024 /* Of one edge in a reduced one, so that shifts fit in 32 bits. */
#define MAX_REDUCIBLE_SKEW 0x1p20 /* Its duals still give each of those steps exactly. */
#define PI 3.141592653589793

typedef double Vector[3];

static void edges_of(const WideSpace *space, Vector *edges)
{
    for (int k = 0; k < 3; k++)
        for (int axis = 0; axis < 3; axis++) edges[k][axis] = space->edges_by_axis[axis][k];
}

static bool has_sharp_shear(const WideSpace *space, Vector *edges)
{
    bool is_sharp = false;
    for (int k = 0; k < 3; k++)
        is_sharp |= sqrt(dot(edges[k], edges[k])) > SHARP_SHEAR * space->widths[k];
    return is_sharp;
}

/* Leaves the space and the basis as they are, unless there is a better one. */
static void reduce(WideSpace *space, KernelVariant variant, Cell *cell)
{
    Vector edges[3];
    Vector shortest[3];
    edges_of(space, edges);
    edges_of(space, shortest);
    if (!has_sharp_shear(space, edges) || !npr_reduce_lattice(shortest)) return;
    int32_t steps[3][3];
    Vector summed[3] = {{0}}; /* The same edges, without the rounding of the reduction. */
    for (int k = 0; k < 3; k++) {
        for (int edge = 0; edge < 3; edge++) {
            const double count = round(dot(shortest[k], space->duals[edge]));
            if (fabs(count) > MOST_STEPS) return;
            steps[k][edge] = (int32_t)count;
            for (int axis = 0; axis < 3; axis++) summed[k][axis] += count * edges[edge][axis];
        }
    }
    WideSpace reduced = npr_measure_cell(summed, variant | VARIANT_FLOAT64,
                                         space->reach_is_max ? NPR_REACH_MAX : NPR_REACH_SUM);
    reduced.is_skewed = reduced.is_reduced = true;
    reduced.touched = space->touched;
    memcpy(reduced.edges_by_axis, space->edges_by_axis, sizeof reduced.edges_by_axis);
    memcpy(reduced.given_duals, space->duals, sizeof reduced.given_duals);
    memcpy(cell->basis, steps, sizeof steps);
    *space = reduced;
}

/* What the rounding of a shift's offset grows with. */
static void measure_steps(const WideSpace *space, Cell *cell)
{
    for (int edge = 0; edge < 3; edge++) {
        double length = 0;
        for (int axis = 0; axis < 3; axis++) length += fabs(space->edges_by_axis[axis][edge]);
        cell->lengths[edge] = (float)length;
        for (int k = 0; k < 3; k++) {
            const double share = fabs((double)cell->basis[k][edge]) * length;
            cell->span += (float)share;
            cell->skew += (float)(share * space->inverse_widths[k]);
        }
    }
}

npr_status npr_resolve_cell(Message *message, const double *given, KernelVariant variant,
                            npr_reach reach, bool may_reduce, Cell *cell)
{
    const uint32_t dims = dims_of(variant);
    Vector edges[3] = {{0}};
    for (size_t k = 0; k < dims; k++) memcpy(edges[k], given + 3 * k, dims * sizeof *given);
    TRY(npr_check_edges(message, edges));
    WideSpace space = npr_measure_cell(edges, variant, reach);
    TRY(npr_check_cell(message, variant, &space, MAX_REDUCIBLE_SKEW));
    *cell = (Cell){.basis = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    if (may_reduce) reduce(&space, variant, cell);
    if (!space.is_reduced) TRY(npr_check_cell(message, variant, &space, MAX_SKEW));
    measure_steps(&space, cell);
    npr_pack_space(&space, variant, &cell->space);
    if (cell->skew * (variant & VARIANT_FLOAT64 ? WRAP_ROUNDING_64 : WRAP_ROUNDING_32) < 0.0625)
        return NPR_OK;
    return FAIL_WITH(message, NPR_ERROR_ARGUMENT,
                     "shapes: the periodic cell is too sheared or too thin for the precision of "
                     "float%zu: give shorter edges of the same lattice",
                     8 * real_bytes(variant));
}

/* The volume of a ball over that of the cell. Two radii serve: half the reach, since balls of that
 * radius overlap only if their centres are in reach; and the reach less the most that a point can
 * be from the lattice, since the cells around the images in reach cover that ball. */
double npr_least_images(const Cell *cell, KernelVariant variant, double reach)
{
    const WideSpace space = npr_unpack_space(&cell->space, variant);
    const bool is_3d = dims_of(variant) == 3;
    Vector edges[3];
    edges_of(&space, edges);
    if (!is_3d) edges[2][2] = 1;
    double volume = 0;
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        const int last = (k + 2) % 3;
        volume += edges[0][k] * (edges[1][next] * edges[2][last] - edges[1][last] * edges[2][next]);
    }
    if (volume == 0) return 0;
    const double radius = fmax(reach / 2, reach - cell->span / 2);
    return PI * radius * radius * (is_3d ? radius * 4 / 3 : 1) / fabs(volume);
}
