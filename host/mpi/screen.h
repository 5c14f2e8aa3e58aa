/* A quick way to rule out the inside of a region, at a few nanoseconds for each entity.
 *
 * It is a dense grid over where most of a sample lies, and notes only which voxels hold the min
 * corner of an extent. An entity that lies outside it, or is larger than most, is a misfit. */
#ifndef NPR_MPI_SCREEN_H
#define NPR_MPI_SCREEN_H

#include "outline.h"

enum { SCREEN_VOXELS = 1 << 18, SCREEN_WORDS = SCREEN_VOXELS / 64 };

typedef struct {
    double first, last; /* The min corners that fit. */
    double span;        /* The longest extent that fits. */
    double side, inverse_side;
    double blur; /* More than the rounding of any of these. */
    int voxels;
} ScreenAxis;

typedef struct {
    ScreenAxis axes[3];
    /* A bit for each voxel, so that they stay in the nearest cache. */
    uint64_t is_occupied[SCREEN_WORDS], is_open[SCREEN_WORDS];
    Array voxel_of_row; /* uint32_t. */
} Screen;

/* Fills `misfits` with their rows. */
npr_status npr_mpi_fill_screen(Team *team, const Table *table, const WideSpace *space,
                               Screen *screen, Array *misfits);

/* Adds cells that hold every entity that fits. They have no class. */
npr_status npr_mpi_outline_screen(Team *team, const Screen *screen, Outline *outline);

/* Notes that the entities which meet this box are to pass. */
void npr_mpi_open_screen(Screen *screen, const Box *box);

/* Fills `rows` with those, some of their neighbours, and the misfits. */
npr_status npr_mpi_sift(Team *team, const Screen *screen, Array *rows);

#endif
