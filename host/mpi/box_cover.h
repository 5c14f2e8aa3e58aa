/* A box cover of some of a rank's entities: the bounding boxes by which other ranks know where they
 * are. Entities are binned in a spatial hash, whose cells each hold one size class and have the box
 * around their extents. Only occupied cells exist, so a far or a large entity adds a cell and
 * enlarges no other. Cells are aligned cubes of the Z-curve, and thus fit the regions of a
 * partition. They are smaller where entities are dense. */
#ifndef NPR_MPI_BOX_COVER_H
#define NPR_MPI_BOX_COVER_H

#include "communicator.h"
#include "z_curve.h"

typedef struct {
    Box box;
    uint64_t key; /* A hash of its position, and its size class in the low bits. */
} Cell;

typedef struct {
    Array cells;
    Array counts;      /* A uint32_t for each cell: the rows in it. */
    Array cell_of_row; /* A uint32_t for each of the rows given. */
    Box bounds;        /* Around all cells. */
    Array slots;       /* A hash table of cell numbers. */
    int slot_shift;
    Array sample, levels;
} BoxCover;

static inline uint32_t class_of_cell(const Cell *cell)
{
    return cell->key % SIZE_CLASSES;
}

/* Replaces the cover with one of `rows`, which it may reorder. */
npr_status npr_mpi_cover_rows(Communicator *comm, const EntityTable *table, const WideSpace *space,
                              Array *rows, BoxCover *cover);

#endif
