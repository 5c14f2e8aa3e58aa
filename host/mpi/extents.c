/* From the caller's values to extents. */
#include "extents.h"

/* The space's slack bounds the rounding of the rule and of the library's own wrap. Extents are
 * wrapped and moved by other steps, for which this multiple of it leaves ample room. */
#define SLACK_FACTOR 4

#define FOR_BLOCK(k) for (size_t(k) = 0; (k) < extents->count; (k)++)

/* Keeps sums finite, and a product with zero from being NaN. */
static double clamped(double value)
{
    return greater(-0x1p1000, lesser(0x1p1000, value));
}

/* The rows of a block: a list, or else a run. */
typedef struct {
    const uint32_t *list;
    size_t first, end;
} Rows;

/* A quarter of the next block at a time, so that memory works while the processor does. */
static void prefetch(const EntityTable *table, Rows rows, size_t quarter)
{
    const Column column = table->front[0];
    const size_t first = rows.first + BLOCK + quarter * BLOCK / 4;
    if (first + BLOCK / 4 > rows.end) return;
    if (rows.list) {
        for (size_t k = first; k < first + BLOCK / 4; k++)
            __builtin_prefetch(value_at(column, rows.list[k]));
        return;
    }
    for (size_t at = 0; at<BLOCK / 4 * column.stride; at += column.stride> 64 ? column.stride : 64)
        __builtin_prefetch(value_at(column, first) + at);
}

static void load(const EntityTable *table, Column column, Rows rows, const Extents *extents,
                 double *restrict values)
{
    const bool is_wide = table->schema.variant & VARIANT_FLOAT64;
    const char *run = value_at(column, rows.list ? 0 : rows.first);
    if (rows.list && is_wide)
        FOR_BLOCK (k) values[k] = *(const double *)value_at(column, rows.list[rows.first + k]);
    else if (rows.list)
        FOR_BLOCK (k) values[k] = *(const float *)value_at(column, rows.list[rows.first + k]);
    else if (is_wide)
        FOR_BLOCK (k) values[k] = *(const double *)(run + k * column.stride);
    else
        FOR_BLOCK (k) values[k] = *(const float *)(run + k * column.stride);
}

/* The rule's least radius, or for boxes the least number that it tells from zero. */
static double least_pad(KernelVariant variant)
{
    if (is_boxes(variant)) return variant & VARIANT_FLOAT64 ? DBL_MIN : FLT_MIN;
    return variant & VARIANT_FLOAT64 ? 0x1p-450 : 0x1p-39;
}

/* A shape is a box and a pad around it. A sphere's box is its centre. */
static void load_shapes(const EntityTable *table, Rows rows, Extents *extents,
                        double *restrict pads)
{
    const double least = least_pad(table->schema.variant);
    FOR_AXES (axis) {
        prefetch(table, rows, (size_t)axis);
        load(table, table->front[axis], rows, extents, extents->low[axis]);
    }
    prefetch(table, rows, 3);
    if (is_boxes(table->schema.variant)) {
        FOR_AXES (axis) load(table, table->back[axis], rows, extents, extents->high[axis]);
        FOR_BLOCK (k) pads[k] = least;
    } else {
        load(table, table->back[0], rows, extents, pads);
        /* The rule rounds by a few parts in 2^24. */
        FOR_BLOCK (k) pads[k] = greater(least, pads[k]) * (1 + 0x1p-20);
    }
}

static void clamp(bool boxes, Extents *extents)
{
    FOR_AXES (axis) {
        FOR_BLOCK (k) {
            extents->high[axis][k] =
                clamped(boxes ? extents->high[axis][k] : extents->low[axis][k]);
            extents->low[axis][k] = clamped(extents->low[axis][k]);
        }
    }
}

static void add_slack(const WideSpace *space, const Extents *extents, double *restrict pads)
{
    const double slack = SLACK_FACTOR * space->slack;
    double slacks[3];
    FOR_AXES (axis) slacks[axis] = space->touched >> axis & 1 ? slack : 0;
    FOR_BLOCK (k) {
        double most = 0;
        FOR_AXES (axis)
            most = greater(greater(-extents->low[axis][k], extents->high[axis][k]) * slacks[axis],
                           most);
        pads[k] += most + pads[k] * slack;
    }
}

static void project_on_normals(const WideSpace *space, Extents *restrict extents)
{
    FOR_BLOCK (k) {
        const Box box = extent_in(extents, k);
        FOR_AXES (edge) {
            double low = 0;
            double high = 0;
            FOR_AXES (axis) {
                const double part = space->normals[edge][axis];
                low += lesser(part * box.low[axis], part * box.high[axis]);
                high += greater(part * box.low[axis], part * box.high[axis]);
            }
            extents->low[edge][k] = low;
            extents->high[edge][k] = high;
        }
    }
}

static void wrap(const WideSpace *space, int axis, Extents *restrict extents)
{
    const double width = space->widths[axis];
    FOR_BLOCK (k) {
        const double periods =
            centre_in(extents, k, axis) * space->inverse_widths[axis] + ROUNDER - ROUNDER;
        extents->low[axis][k] -= periods * width;
        extents->high[axis][k] -= periods * width;
    }
}

VECTORISED static void measure(const EntityTable *table, const WideSpace *space, Rows rows,
                               Extents *restrict extents)
{
    _Alignas(64) double pads[BLOCK];
    load_shapes(table, rows, extents, pads);
    const bool has_high = is_boxes(table->schema.variant) || space->periodic;
    if (has_high) clamp(is_boxes(table->schema.variant), extents);
    if (space->periodic) add_slack(space, extents, pads);
    if (space->is_skewed) project_on_normals(space, extents);
    FOR_AXES (axis) {
        if (space->widths[axis] > 0) wrap(space, axis, extents);
        FOR_BLOCK (k) {
            const double high = has_high ? extents->high[axis][k] : extents->low[axis][k];
            /* NOLINTNEXTLINE(*UndefinedBinaryOperatorResult): no step changes the block's count. */
            extents->high[axis][k] = high + pads[k];
            extents->low[axis][k] -= pads[k];
        }
    }
}

void npr_mpi_measure(const EntityTable *table, const WideSpace *space, const uint32_t *rows,
                     size_t first, size_t end, Extents *extents)
{
    extents->count = end - first < BLOCK ? end - first : BLOCK;
    measure(table, space, (Rows){rows, first, end}, extents);
}
