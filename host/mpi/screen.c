#include "screen.h"

#include <stdlib.h>

enum { MISFIT = SCREEN_VOXELS - 1, SAMPLE = 512, CELLS_PER_AXIS = 10 };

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
static ScreenAxis fit_axis(double *corners, double *spans, size_t count, int voxels)
{
    qsort(corners, count, sizeof *corners, compare_numbers);
    qsort(spans, count, sizeof *spans, compare_numbers);
    const size_t low = count / 256;
    const size_t high = count - 1 - low;
    const double room = (corners[high] - corners[low]) / 32;
    ScreenAxis axis = {.first = corners[low] - room,
                       .last = corners[high] + room,
                       .span = spans[high] * 1.125,
                       .voxels = room > 0x1p-900 ? voxels : 1};
    axis.side = (axis.last - axis.first) / (axis.voxels > 1 ? axis.voxels - 1 : 0.5);
    axis.inverse_side = axis.voxels > 1 ? 1 / axis.side : 0;
    axis.blur = (fabs(axis.first) + fabs(axis.last) + fabs(axis.span)) * 0x1p-48;
    if (!(axis.blur < INFINITY)) axis.first = NAN;
    return axis;
}

static void fit_axes(const Table *table, const WideSpace *space, Screen *screen)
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
    const int dims = (int)dims_of(table->form.variant);
    const int voxels = (int)pow((double)smaller(table->count + 1, MISFIT - 1), 1.0 / dims);
    FOR_AXES (axis) {
        screen->axes[axis] =
            fit_axis(corners[axis], spans[axis], larger(count, 1), axis < dims ? voxels : 1);
    }
}

/* For a coordinate that fits. Voxel 0 is centred on the first, and the last voxel on the last. */
static inline double voxel_at(const ScreenAxis *axis, double coordinate)
{
    return (coordinate - axis->first) * axis->inverse_side + ROUNDER - ROUNDER;
}

static size_t number_of(const Screen *screen, int x, int y, int z)
{
    return (size_t)(z * screen->axes[1].voxels + y) * (size_t)screen->axes[0].voxels + (size_t)x;
}

/* ---- Filling it ----------------------------------------------------------------------------- */

/* True if any is a misfit. */
VECTORISED static bool place_block(Screen *restrict screen, const Extents *extents,
                                   uint32_t *restrict voxels)
{
    _Alignas(64) uint64_t found[BLOCK]; /* In the low bits. */
    uint64_t any_unfit = 0;
    for (size_t k = 0; k < extents->count; k++) {
        double voxel = 0;
        uint64_t unfit = 0;
        for (int index = 2; index >= 0; index--) {
            const ScreenAxis *axis = &screen->axes[index];
            const double low = extents->low[index][k];
            const double span = extents->high[index][k] - low;
            unfit |= (low >= axis->first) & (low <= axis->last) & (span <= axis->span) ? 0 : MISFIT;
            voxel = voxel * axis->voxels + voxel_at(axis, low);
        }
        found[k] = bits_of(voxel + ROUNDER) | unfit;
        any_unfit |= unfit;
    }
    for (size_t k = 0, count = extents->count; k < count; k++) voxels[k] = found[k] & MISFIT;
#pragma GCC unroll 8
    for (size_t k = 0, count = extents->count; k < count; k++)
        set_bit(screen->is_occupied, voxels[k]);
    return any_unfit;
}

static npr_status list_misfits(Team *team, const uint32_t *voxels, size_t first, size_t end,
                               Array *misfits)
{
    for (size_t row = first; row < end; row++)
        if (voxels[row] == MISFIT) TRY(append_row(team, misfits, (uint32_t)row));
    return NPR_OK;
}

npr_status npr_mpi_fill_screen(Team *team, const Table *table, const WideSpace *space,
                               Screen *screen, Array *misfits)
{
    uint32_t *voxels = refill(team, &screen->voxel_of_row, table->count, sizeof *voxels);
    if (!voxels) return NPR_ERROR_MEMORY;
    memset(screen->is_occupied, 0, sizeof screen->is_occupied);
    memset(screen->is_open, 0, sizeof screen->is_open);
    set_bit(screen->is_open, MISFIT);
    misfits->count = 0;
    fit_axes(table, space, screen);
    Extents extents;
    for (size_t first = 0; first < table->count; first += BLOCK) {
        npr_mpi_measure(table, space, NULL, first, table->count, &extents);
        if (place_block(screen, &extents, voxels + first))
            TRY(list_misfits(team, voxels, first, first + extents.count, misfits));
    }
    return NPR_OK;
}

/* ---- Its outline ---------------------------------------------------------------------------- */

static Box box_of_voxel(const Screen *screen, const int *voxel)
{
    Box box;
    FOR_AXES (index) {
        const ScreenAxis *axis = &screen->axes[index];
        const double start = axis->first + (voxel[index] - 0.5) * axis->side;
        box.low[index] = start - axis->blur;
        box.high[index] = start + axis->side + axis->span + axis->blur;
    }
    return box;
}

npr_status npr_mpi_outline_screen(Team *team, const Screen *screen, Outline *outline)
{
    const ScreenAxis *axes = screen->axes;
    const size_t count = CELLS_PER_AXIS * CELLS_PER_AXIS * CELLS_PER_AXIS;
    Cell *cells = npr_mpi_append(team, &outline->cells, count, sizeof *cells);
    if (!cells) return NPR_ERROR_MEMORY;
    for (size_t k = 0; k < count; k++) cells[k] = (Cell){EMPTY_BOX, 0};
    for (int z = 0; z < axes[2].voxels; z++) {
        for (int y = 0; y < axes[1].voxels; y++) {
            Cell *row =
                cells + CELLS_PER_AXIS * (z * CELLS_PER_AXIS / axes[2].voxels * CELLS_PER_AXIS +
                                          y * CELLS_PER_AXIS / axes[1].voxels);
            for (int x = 0; x < axes[0].voxels; x++) {
                if (!has_bit(screen->is_occupied, number_of(screen, x, y, z))) continue;
                const Box box = box_of_voxel(screen, (int[]){x, y, z});
                enclose(&row[x * CELLS_PER_AXIS / axes[0].voxels].box, &box);
            }
        }
    }
    for (size_t k = 0; k < count; k++) enclose(&outline->hull, &cells[k].box);
    return NPR_OK;
}

/* ---- Sifting -------------------------------------------------------------------------------- */

void npr_mpi_open_screen(Screen *screen, const Box *box)
{
    int from[3];
    int to[3];
    FOR_AXES (index) {
        const ScreenAxis *axis = &screen->axes[index];
        const double least_corner = box->low[index] - axis->span - axis->blur;
        if (!(box->high[index] >= axis->first && least_corner <= axis->last)) return;
        from[index] = (int)voxel_at(axis, greater(least_corner, axis->first));
        to[index] = (int)voxel_at(axis, lesser(box->high[index], axis->last));
    }
    for (int z = from[2]; z <= to[2]; z++)
        for (int y = from[1]; y <= to[1]; y++)
            for (int x = from[0]; x <= to[0]; x++)
                set_bit(screen->is_open, number_of(screen, x, y, z));
}

/* Rows come in no spatial order, so they are picked with no branch. Returns how many. */
VECTORISED static size_t pick_rows(const Screen *screen, size_t first, size_t end,
                                   uint32_t *restrict rows)
{
    const uint32_t *voxels = screen->voxel_of_row.items;
    size_t count = 0;
#pragma GCC unroll 8
    for (size_t row = first; row < end; row++) {
        rows[count] = (uint32_t)row;
        count += has_bit(screen->is_open, voxels[row]);
    }
    return count;
}

npr_status npr_mpi_sift(Team *team, const Screen *screen, Array *rows)
{
    enum { STEP = 4096 };
    const size_t count = screen->voxel_of_row.count;
    rows->count = 0;
    for (size_t first = 0; first < count; first += STEP) {
        uint32_t *room = npr_mpi_append(team, rows, STEP, sizeof *room);
        if (!room) return NPR_ERROR_MEMORY;
        rows->count -= STEP - pick_rows(screen, first, smaller(first + STEP, count), room);
    }
    return NPR_OK;
}
