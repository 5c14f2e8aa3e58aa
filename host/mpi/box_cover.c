#include "box_cover.h"

#include <stdlib.h>

#define NO_CELL UINT32_MAX

enum { SAMPLE = 1024, SLOTS_PER_CELL = 8, HIGHEST_LEVEL = 2045, MOST_PASSES = 8 };

/* One pass of binning: the rows from `first` on go into cells of one level. */
typedef struct {
    Communicator *comm;
    const EntityTable *table;
    const WideSpace *space;
    uint32_t *rows;
    size_t first, end;
    size_t first_cell; /* Those before it are final. */
    int level;
} Binning;

static int compare_descending(const void *a, const void *b)
{
    return *(const int *)b - *(const int *)a;
}

/* Lowers the level until a sample of the rows has about four to a cell. Sorted along the curve, the
 * sample enters a new cell wherever two neighbours part at that level or above. The highest parting
 * levels set a floor, or else a dense cluster would give each sparse entity around it a cell. */
static npr_status choose_level(Binning *binning, BoxCover *cover)
{
    const size_t rows = binning->end - binning->first;
    const size_t count = smaller(rows, SAMPLE);
    if (count < 2) return NPR_OK;
    CurvePoint *sample = refill(binning->comm, &cover->sample, count, sizeof *sample);
    int *levels = sample ? refill(binning->comm, &cover->levels, count - 1, sizeof *levels) : NULL;
    if (!levels) return NPR_ERROR_MEMORY;
    for (size_t k = 0; k < count; k++) {
        const uint32_t row = binning->rows[binning->first + sampled_row(k, count, rows)];
        sample[k] = point_of_row(binning->table, binning->space, row);
    }
    qsort(sample, count, sizeof *sample, compare_points);
    for (size_t k = 0; k + 1 < count; k++)
        levels[k] = parting_level_of_points(&sample[k], &sample[k + 1], &(int){0});
    qsort(levels, count - 1, sizeof *levels, compare_descending);
    const int well_filled = levels[count / 4];
    const int lowest = levels[count / 32] - 2;
    const double level = greater(greater(well_filled, lowest), 1);
    binning->level = (int)lesser(level, binning->level);
    return NPR_OK;
}

/* A cell is never narrower than its entities. */
static inline uint64_t least_level_of(uint64_t class)
{
    return 2 * class + 2;
}

/* Cells that collide, or a centre that is rounded into the next cell, only make a box larger. */
VECTORISED static void make_keys(const Extents *extents, int least_level, uint64_t *restrict keys)
{
    for (size_t k = 0; k < extents->count; k++) {
        const uint64_t class = size_class_in(extents, k);
        const uint64_t level =
            smaller(larger((uint64_t)least_level, least_level_of(class)), HIGHEST_LEVEL);
        const uint64_t inverse_bits = (HIGHEST_LEVEL + 1 - level) << MANTISSA_BITS;
        double inverse_side = 0;
        memcpy(&inverse_side, &inverse_bits, sizeof inverse_side);
        uint64_t hash = level * SIZE_CLASSES + class;
        FOR_AXES (axis) {
            const uint64_t index =
                bits_of(centre_in(extents, k, axis) * inverse_side - 0.5 + ROUNDER);
            hash = ((hash << 23 | hash >> 41) ^ index) * UINT64_C(0x9E3779B97F4A7C15);
        }
        keys[k] = hash / SIZE_CLASSES * SIZE_CLASSES + class;
    }
}

/* The slot that has this key's cell, or else the free one where it belongs. */
static inline uint32_t *slot_for(const BoxCover *cover, uint64_t key)
{
    uint32_t *slots = cover->slots.items;
    const Cell *cells = cover->cells.items;
    size_t at = key >> cover->slot_shift;
    while (slots[at] != NO_CELL && cells[slots[at]].key != key)
        at = (at + 1) & (cover->slots.count - 1);
    return &slots[at];
}

static npr_status make_slots(Communicator *comm, BoxCover *cover, int bits)
{
    uint32_t *slots = refill(comm, &cover->slots, (size_t)1 << bits, sizeof *slots);
    if (!slots) return NPR_ERROR_MEMORY;
    memset(slots, 0xff, sizeof *slots << bits);
    cover->slot_shift = 64 - bits;
    const Cell *cells = cover->cells.items;
    for (uint32_t k = 0; k < cover->cells.count; k++) *slot_for(cover, cells[k].key) = k;
    return NPR_OK;
}

static npr_status add_cell(Communicator *comm, BoxCover *cover, uint64_t key)
{
    Cell *cell = npr_mpi_append(comm, &cover->cells, 1, sizeof *cell);
    uint32_t *count = cell ? npr_mpi_append(comm, &cover->counts, 1, sizeof *count) : NULL;
    if (!count) return NPR_ERROR_MEMORY;
    *cell = (Cell){EMPTY_BOX, key};
    *count = 0;
    *slot_for(cover, key) = (uint32_t)cover->cells.count - 1;
    if (cover->cells.count * SLOTS_PER_CELL <= cover->slots.count) return NPR_OK;
    return make_slots(comm, cover, 65 - cover->slot_shift);
}

static npr_status fill_cells(const Binning *binning, BoxCover *cover)
{
    uint32_t *cell_of_row = cover->cell_of_row.items;
    Extents extents;
    uint64_t keys[BLOCK];
    for (size_t first = binning->first; first < binning->end; first += BLOCK) {
        npr_mpi_measure(binning->table, binning->space, binning->rows, first, binning->end,
                        &extents);
        make_keys(&extents, binning->level, keys);
        for (size_t k = 0; k < extents.count; k++) {
            uint32_t cell = *slot_for(cover, keys[k]);
            if (cell == NO_CELL) {
                cell = (uint32_t)cover->cells.count;
                TRY(add_cell(binning->comm, cover, keys[k]));
            }
            cell_of_row[first + k] = cell;
            const Box extent = extent_in(&extents, k);
            enclose(&((Cell *)cover->cells.items)[cell].box, &extent);
            ((uint32_t *)cover->counts.items)[cell]++;
        }
    }
    return NPR_OK;
}

/* The level that cuts a cell's box in several, or zero if its entities are too large for that.
 */
static int level_to_split(const Cell *cell, int level)
{
    double longest = 0;
    FOR_AXES (axis) longest = greater(cell->box.high[axis] - cell->box.low[axis], longest);
    const int finer = (int)lesser(level_of(bits_of(longest)) - 2, level - 1);
    return finer >= (int)least_level_of(class_of_cell(cell)) ? finer : 0;
}

/* Empties the crowded cells, and moves their rows to the end for another pass. False if none is. */
static bool reopen_crowded(Binning *binning, BoxCover *cover)
{
    const size_t most = larger(binning->end / 32, 64);
    Cell *cells = cover->cells.items;
    uint32_t *counts = cover->counts.items;
    int widest = 0;
    for (size_t k = binning->first_cell; k < cover->cells.count; k++) {
        const int level = counts[k] > most ? level_to_split(&cells[k], binning->level) : 0;
        if (level == 0) continue;
        widest = level > widest ? level : widest;
        cells[k].box = EMPTY_BOX;
        counts[k] = 0;
    }
    if (widest == 0) return false;
    binning->level = widest;
    binning->first_cell = cover->cells.count;
    uint32_t *cell_of_row = cover->cell_of_row.items;
    for (size_t k = binning->first; k < binning->end; k++) {
        if (counts[cell_of_row[k]] == 0) continue;
        const uint32_t row = binning->rows[k];
        binning->rows[k] = binning->rows[binning->first];
        binning->rows[binning->first] = row;
        cell_of_row[binning->first++] = cell_of_row[k];
    }
    return true;
}

npr_status npr_mpi_cover_rows(Communicator *comm, const EntityTable *table, const WideSpace *space,
                              Array *rows, BoxCover *cover)
{
    cover->cells.count = cover->counts.count = 0;
    cover->bounds = EMPTY_BOX;
    if (!refill(comm, &cover->cell_of_row, rows->count, sizeof(uint32_t))) return NPR_ERROR_MEMORY;
    TRY(make_slots(comm, cover, 12));
    Binning binning = {.comm = comm,
                       .table = table,
                       .space = space,
                       .rows = rows->items,
                       .end = rows->count,
                       .level = HIGHEST_LEVEL};
    int passes = 0;
    do {
        TRY(choose_level(&binning, cover));
        TRY(fill_cells(&binning, cover));
    } while (++passes < MOST_PASSES && reopen_crowded(&binning, cover));
    const Cell *cells = cover->cells.items;
    for (size_t k = 0; k < cover->cells.count; k++) enclose(&cover->bounds, &cells[k].box);
    return NPR_OK;
}
