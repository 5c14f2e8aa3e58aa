/* The outline of a rank's region: its entities, in cells that each hold one class of sizes, and the
 * box around each cell's extents. Only occupied cells exist, so an outlier or a giant adds a cell
 * and stretches no other. Cells are cubes of the Z-curve, and thus fit the regions that it makes.
 */
#ifndef NPR_MPI_OUTLINE_H
#define NPR_MPI_OUTLINE_H

#include "curve.h"
#include "team.h"

enum { SIZE_CLASSES = 1024 };

typedef struct {
    Box box;
    uint64_t key; /* A hash of its place, and its class in the low bits. */
} Cell;

typedef struct {
    Array cells;
    Array cell_of_row; /* uint32_t. */
    Box hull;          /* Around all cells. */
    Array slots;       /* A hash table of cell numbers. */
    int slot_shift;
    Array sample, levels;
} Outline;

/* Each class has extents four times as long as the one before. */
static inline uint32_t size_class(const Box *extent)
{
    double longest = 0;
    FOR_AXES (axis) longest = greater(extent->high[axis] - extent->low[axis], longest);
    return (uint32_t)level_of(bits_of(longest)) / 2;
}

static inline uint32_t class_of_cell(const Cell *cell)
{
    return cell->key % SIZE_CLASSES;
}

npr_status npr_mpi_outline(Team *team, const Table *table, const Space *space, Outline *outline);

#endif
