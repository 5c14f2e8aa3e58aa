/* The outline of some of a rank's entities: they are put in cells that each hold one class of
 * sizes, each with the box around its extents. Only occupied cells exist, so an outlier or a giant
 * adds a cell and stretches no other. Cells are cubes of the Z-curve, and thus fit the regions that
 * it makes. They are smaller where entities are dense. */
#ifndef NPR_MPI_OUTLINE_H
#define NPR_MPI_OUTLINE_H

#include "curve.h"
#include "team.h"

typedef struct {
    Box box;
    uint64_t key; /* A hash of its place, and its class in the low bits. */
} Cell;

typedef struct {
    Array cells;
    Array crowds;      /* A uint32_t for each cell: the rows in it. */
    Array cell_of_row; /* A uint32_t for each of the rows given. */
    Box hull;          /* Around all cells. */
    Array slots;       /* A hash table of cell numbers. */
    int slot_shift;
    Array sample, levels;
} Outline;

static inline uint32_t class_of_cell(const Cell *cell)
{
    return cell->key % SIZE_CLASSES;
}

/* May reorder `rows`. */
npr_status npr_mpi_outline(Team *team, const Table *table, const WideSpace *space, Array *rows,
                           Outline *outline);

#endif
