#include "outline.h"

#include <stdlib.h>

#define NO_CELL UINT32_MAX

enum { SAMPLE = 1024, SAMPLES_PER_CELL = 4, SLOTS_PER_CELL = 8, HIGHEST_LEVEL = 2045 };

static int compare_descending(const void *a, const void *b)
{
    return *(const int *)b - *(const int *)a;
}

/* The widest cells of which the sample fills enough. Along the curve, it enters a new cell wherever
 * two neighbours part at that level or above. */
static npr_status choose_level(Team *team, const Table *table, const Space *space,
                               const Array *rows, Outline *outline, int *level)
{
    const size_t count = smaller(rows->count, SAMPLE);
    *level = 1;
    if (count < 2) return NPR_OK;
    Place *sample = refill(team, &outline->sample, count, sizeof *sample);
    int *levels = sample ? refill(team, &outline->levels, count - 1, sizeof *levels) : NULL;
    if (!levels) return NPR_ERROR_MEMORY;
    for (size_t k = 0; k < count; k++)
        sample[k] = place_of_row(
            table, space, ((const uint32_t *)rows->items)[sampled_row(k, count, rows->count)]);
    qsort(sample, count, sizeof *sample, compare_places);
    for (size_t k = 0; k + 1 < count; k++)
        levels[k] = part_places(&sample[k], &sample[k + 1], &(int){0});
    qsort(levels, count - 1, sizeof *levels, compare_descending);
    if (levels[count / SAMPLES_PER_CELL] > 1) *level = levels[count / SAMPLES_PER_CELL];
    return NPR_OK;
}

/* A cell is never narrower than its entities. Cells that collide, or a centre that is rounded into
 * the next cell, only make a box larger. */
VECTORISED static void make_keys(const Extents *extents, int least_level, uint64_t *restrict keys)
{
    for (size_t k = 0; k < extents->count; k++) {
        const uint64_t class = size_class_in(extents, k);
        const uint64_t level = smaller(larger((uint64_t)least_level, 2 * class + 2), HIGHEST_LEVEL);
        const uint64_t inverse_bits = (HIGHEST_LEVEL + 1 - level) << MANTISSA_BITS;
        double inverse_side = 0;
        memcpy(&inverse_side, &inverse_bits, sizeof inverse_side);
        uint64_t hash = class;
        FOR_AXES (axis) {
            const uint64_t index =
                bits_of(centre_in(extents, k, axis) * inverse_side - 0.5 + ROUNDER);
            hash = ((hash << 23 | hash >> 41) ^ index) * UINT64_C(0x9E3779B97F4A7C15);
        }
        keys[k] = hash / SIZE_CLASSES * SIZE_CLASSES + class;
    }
}

/* The slot that has this key's cell, or else the free one where it belongs. */
static inline uint32_t *slot_for(const Outline *outline, uint64_t key)
{
    uint32_t *slots = outline->slots.items;
    const Cell *cells = outline->cells.items;
    size_t at = key >> outline->slot_shift;
    while (slots[at] != NO_CELL && cells[slots[at]].key != key)
        at = (at + 1) & (outline->slots.count - 1);
    return &slots[at];
}

static npr_status make_slots(Team *team, Outline *outline, int bits)
{
    uint32_t *slots = refill(team, &outline->slots, (size_t)1 << bits, sizeof *slots);
    if (!slots) return NPR_ERROR_MEMORY;
    memset(slots, 0xff, sizeof *slots << bits);
    outline->slot_shift = 64 - bits;
    const Cell *cells = outline->cells.items;
    for (uint32_t k = 0; k < outline->cells.count; k++) *slot_for(outline, cells[k].key) = k;
    return NPR_OK;
}

static npr_status add_cell(Team *team, Outline *outline, uint64_t key)
{
    Cell *cell = npr_mpi_append(team, &outline->cells, 1, sizeof *cell);
    if (!cell) return NPR_ERROR_MEMORY;
    *cell = (Cell){EMPTY_BOX, key};
    *slot_for(outline, key) = (uint32_t)outline->cells.count - 1;
    if (outline->cells.count * SLOTS_PER_CELL <= outline->slots.count) return NPR_OK;
    return make_slots(team, outline, 65 - outline->slot_shift);
}

static npr_status fill_cells(Team *team, const Table *table, const Space *space, const Array *rows,
                             Outline *outline, int level)
{
    uint32_t *cell_of_row = refill(team, &outline->cell_of_row, rows->count, sizeof *cell_of_row);
    if (!cell_of_row) return NPR_ERROR_MEMORY;
    Extents extents;
    uint64_t keys[BLOCK];
    for (size_t first = 0; first < rows->count; first += BLOCK) {
        npr_mpi_measure(table, space, rows->items, first, rows->count, &extents);
        make_keys(&extents, level, keys);
        for (size_t k = 0; k < extents.count; k++) {
            uint32_t cell = *slot_for(outline, keys[k]);
            if (cell == NO_CELL) {
                cell = (uint32_t)outline->cells.count;
                TRY(add_cell(team, outline, keys[k]));
            }
            cell_of_row[first + k] = cell;
            const Box extent = extent_in(&extents, k);
            enclose(&((Cell *)outline->cells.items)[cell].box, &extent);
        }
    }
    return NPR_OK;
}

npr_status npr_mpi_outline(Team *team, const Table *table, const Space *space, const Array *rows,
                           Outline *outline)
{
    int level = 0;
    outline->cells.count = 0;
    outline->hull = EMPTY_BOX;
    TRY(choose_level(team, table, space, rows, outline, &level));
    TRY(make_slots(team, outline, 12));
    TRY(fill_cells(team, table, space, rows, outline, level));
    const Cell *cells = outline->cells.items;
    for (size_t k = 0; k < outline->cells.count; k++) enclose(&outline->hull, &cells[k].box);
    return NPR_OK;
}
