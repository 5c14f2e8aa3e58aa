/* An occupancy grid, which culls the interior of a rank's region at a few nanoseconds an entity.
 *
 * It is a dense grid over where most of a sample lies, and notes only which voxels hold the min
 * corner of an extent. An entity fits unless it lies outside the grid or is larger than most. Those
 * that do not fit are outliers, and are never culled. */
#ifndef NPR_MPI_OCCUPANCY_H
#define NPR_MPI_OCCUPANCY_H

#include "box_cover.h"

enum { OCCUPANCY_VOXELS = 1 << 18, OCCUPANCY_WORDS = OCCUPANCY_VOXELS / 64 };

typedef struct {
    double first, last; /* The min corners that fit. */
    double span;        /* The longest extent that fits. */
    double side, inverse_side;
    double tolerance; /* Exceeds the rounding error of a coordinate computed from these. */
    int voxels;
} OccupancyAxis;

typedef struct {
    OccupancyAxis axes[3];
    /* A bit for each voxel, so that they stay in the nearest cache. */
    uint64_t is_occupied[OCCUPANCY_WORDS], is_near[OCCUPANCY_WORDS];
    Array voxel_of_row; /* uint32_t. */
} Occupancy;

/* Places the grid, marks the voxels of all rows, and fills `outliers` with the rows that do not
 * fit. */
npr_status npr_mpi_fill_occupancy(Communicator *comm, const EntityTable *table,
                                  const WideSpace *space, Occupancy *grid, Array *outliers);

/* Adds to a cover coarse cells that contain every entity that fits. They have no size class. */
npr_status npr_mpi_cover_occupied(Communicator *comm, const Occupancy *grid, BoxCover *cover);

/* Marks as near the voxels whose entities may meet this box. */
void npr_mpi_mark_near(Occupancy *grid, const Box *box);

/* Fills `rows` with the entities in near voxels, and the outliers. */
npr_status npr_mpi_select_near(Communicator *comm, const Occupancy *grid, Array *rows);

#endif
