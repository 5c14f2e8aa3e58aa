#include "occupancy.h"

#include <stdlib.h>

enum { OUTLIER = OCCUPANCY_VOXELS - 1, SAMPLE = 512, CELLS_PER_AXIS = 10 };

static inline void set_bit(uint64_t *words, size_t k)
{
    words[k / 64] |= UINT64_C(1) << k % 64;
}

static inline bool has_bit(const uint64_t *words, size_t k)
{
    return words[k / 64] >> k % 64 & 1;
}

/* ---- Placing the grid ----------------------------------------------------------------------- */

static int compare_numbers(const void *a, const void *b)
{
    const uint64_t left = in_order(bits_of(*(const double *)a));
    const uint64_t right = in_order(bits_of(*(const double *)b));
    return (left > right) - (left < right);
}

/* The few most extreme of the sample may be outliers, and the true bounds are a little beyond the
 * rest. If a bound is NaN, nothing fits. */
static OccupancyAxis fit_axis(double *corners, double *spans, size_t count, int voxels)
{
    qsort(corners, count, sizeof *corners, compare_numbers);
    qsort(spans, count, sizeof *spans, compare_numbers);
    const size_t low = count / 256;
    const size_t high = count - 1 - low;
    const double room = (corners[high] - corners[low]) / 32;
    OccupancyAxis axis = {.first = corners[low] - room,
                          .last = corners[high] + room,
                          .span = spans[high] * 1.125,
                          .voxels = room > 0x1p-900 ? voxels : 1};
    axis.side = (axis.last - axis.first) / (axis.voxels > 1 ? axis.voxels - 1 : 0.5);
    axis.inverse_side = axis.voxels > 1 ? 1 / axis.side : 0;
    axis.tolerance = (fabs(axis.first) + fabs(axis.last) + fabs(axis.span)) * 0x1p-48;
    if (!(axis.tolerance < INFINITY)) axis.first = NAN;
    return axis;
}

static void fit_axes(const EntityTable *table, const WideSpace *space, Occupancy *grid)
{
    const size_t count = smaller(table->count, SAMPLE);
    uint32_t rows[SAMPLE];
    double corners[3][SAMPLE] = {{0}};
    double spans[3][SAMPLE] = {{0}};
    Extents extents;
    for (size_t k = 0; k < count; k++) rows[k] = (uint32_t)sampled_row(k, count, table->count);
    for (size_t first = 0; first < count; first += BLOCK) {
        npr_mpi_measure(table, space, rows, first, count, &extents);
        FOR_AXES (axis) {
            for (size_t k = 0; k < extents.count; k++) {
                corners[axis][first + k] = extents.low[axis][k];
                spans[axis][first + k] = extents.high[axis][k] - extents.low[axis][k];
            }
        }
    }
    const int dims = (int)dims_of(table->schema.variant);
    const int voxels = (int)pow((double)smaller(table->count + 1, OUTLIER - 1), 1.0 / dims);
    FOR_AXES (axis) {
        grid->axes[axis] =
            fit_axis(corners[axis], spans[axis], larger(count, 1), axis < dims ? voxels : 1);
    }
}

/* For a coordinate that fits. Voxel 0 is centred on the first, and the last voxel on the last. */
static inline double voxel_at(const OccupancyAxis *axis, double coordinate)
{
    return (coordinate - axis->first) * axis->inverse_side + ROUNDER - ROUNDER;
}

static size_t number_of(const Occupancy *grid, int x, int y, int z)
{
    return (size_t)(z * grid->axes[1].voxels + y) * (size_t)grid->axes[0].voxels + (size_t)x;
}

/* ---- Filling it ----------------------------------------------------------------------------- */

/* Finds and marks each extent's voxel. True if any is an outlier. */
VECTORISED static bool place_block(Occupancy *restrict grid, const Extents *extents,
                                   uint32_t *restrict voxels)
{
    _Alignas(64) uint64_t found[BLOCK]; /* Each has a voxel number in its low bits. */
    uint64_t any_unfit = 0;
    for (size_t k = 0; k < extents->count; k++) {
        double voxel = 0;
        uint64_t unfit = 0;
        for (int index = 2; index >= 0; index--) {
            const OccupancyAxis *axis = &grid->axes[index];
            const double low = extents->low[index][k];
            const double span = extents->high[index][k] - low;
            unfit |=
                (low >= axis->first) & (low <= axis->last) & (span <= axis->span) ? 0 : OUTLIER;
            voxel = voxel * axis->voxels + voxel_at(axis, low);
        }
        found[k] = bits_of(voxel + ROUNDER) | unfit;
        any_unfit |= unfit;
    }
    for (size_t k = 0, count = extents->count; k < count; k++) voxels[k] = found[k] & OUTLIER;
#pragma GCC unroll 8
    for (size_t k = 0, count = extents->count; k < count; k++)
        set_bit(grid->is_occupied, voxels[k]);
    return any_unfit;
}

static npr_status list_outliers(Communicator *comm, const uint32_t *voxels, size_t first,
                                size_t end, Array *outliers)
{
    for (size_t row = first; row < end; row++)
        if (voxels[row] == OUTLIER) TRY(append_row(comm, outliers, (uint32_t)row));
    return NPR_OK;
}

npr_status npr_mpi_fill_occupancy(Communicator *comm, const EntityTable *table,
                                  const WideSpace *space, Occupancy *grid, Array *outliers)
{
    uint32_t *voxels = refill(comm, &grid->voxel_of_row, table->count, sizeof *voxels);
    if (!voxels) return NPR_ERROR_MEMORY;
    memset(grid->is_occupied, 0, sizeof grid->is_occupied);
    memset(grid->is_near, 0, sizeof grid->is_near);
    set_bit(grid->is_near, OUTLIER);
    outliers->count = 0;
    fit_axes(table, space, grid);
    Extents extents;
    for (size_t first = 0; first < table->count; first += BLOCK) {
        npr_mpi_measure(table, space, NULL, first, table->count, &extents);
        if (place_block(grid, &extents, voxels + first))
            TRY(list_outliers(comm, voxels, first, first + extents.count, outliers));
    }
    return NPR_OK;
}

/* ---- Its cover ------------------------------------------------------------------------------ */

static Box box_of_voxel(const Occupancy *grid, const int *voxel)
{
    Box box;
    FOR_AXES (index) {
        const OccupancyAxis *axis = &grid->axes[index];
        const double start = axis->first + (voxel[index] - 0.5) * axis->side;
        box.low[index] = start - axis->tolerance;
        box.high[index] = start + axis->side + axis->span + axis->tolerance;
    }
    return box;
}

npr_status npr_mpi_cover_occupied(Communicator *comm, const Occupancy *grid, BoxCover *cover)
{
    const OccupancyAxis *axes = grid->axes;
    const size_t count = CELLS_PER_AXIS * CELLS_PER_AXIS * CELLS_PER_AXIS;
    Cell *cells = npr_mpi_append(comm, &cover->cells, count, sizeof *cells);
    if (!cells) return NPR_ERROR_MEMORY;
    for (size_t k = 0; k < count; k++) cells[k] = (Cell){EMPTY_BOX, 0};
    for (int z = 0; z < axes[2].voxels; z++) {
        for (int y = 0; y < axes[1].voxels; y++) {
            Cell *row =
                cells + CELLS_PER_AXIS * (z * CELLS_PER_AXIS / axes[2].voxels * CELLS_PER_AXIS +
                                          y * CELLS_PER_AXIS / axes[1].voxels);
            for (int x = 0; x < axes[0].voxels; x++) {
                if (!has_bit(grid->is_occupied, number_of(grid, x, y, z))) continue;
                const Box box = box_of_voxel(grid, (int[]){x, y, z});
                enclose(&row[x * CELLS_PER_AXIS / axes[0].voxels].box, &box);
            }
        }
    }
    for (size_t k = 0; k < count; k++) enclose(&cover->bounds, &cells[k].box);
    return NPR_OK;
}

/* ---- Culling -------------------------------------------------------------------------------- */

void npr_mpi_mark_near(Occupancy *grid, const Box *box)
{
    int from[3];
    int to[3];
    FOR_AXES (index) {
        const OccupancyAxis *axis = &grid->axes[index];
        const double least_corner = box->low[index] - axis->span - axis->tolerance;
        if (!(box->high[index] >= axis->first && least_corner <= axis->last)) return;
        from[index] = (int)voxel_at(axis, greater(least_corner, axis->first));
        to[index] = (int)voxel_at(axis, lesser(box->high[index], axis->last));
    }
    for (int z = from[2]; z <= to[2]; z++)
        for (int y = from[1]; y <= to[1]; y++)
            for (int x = from[0]; x <= to[0]; x++) set_bit(grid->is_near, number_of(grid, x, y, z));
}

/* Rows come in no spatial order, so they are picked with no branch. Returns how many. */
VECTORISED static size_t pick_rows(const Occupancy *grid, size_t first, size_t end,
                                   uint32_t *restrict rows)
{
    const uint32_t *voxels = grid->voxel_of_row.items;
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t row = first; row < end; row++) {
        rows[count] = (uint32_t)row;
        count += has_bit(grid->is_near, voxels[row]);
    }
    return count;
}

npr_status npr_mpi_select_near(Communicator *comm, const Occupancy *grid, Array *rows)
{
    enum { STEP = 4096 };
    const size_t count = grid->voxel_of_row.count;
    rows->count = 0;
    for (size_t first = 0; first < count; first += STEP) {
        uint32_t *room = npr_mpi_append(comm, rows, STEP, sizeof *room);
        if (!room) return NPR_ERROR_MEMORY;
        rows->count -= STEP - pick_rows(grid, first, smaller(first + STEP, count), room);
    }
    return NPR_OK;
}
