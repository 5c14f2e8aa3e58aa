/* Scenes in periodic worlds. */
#ifndef TESTS_PERIODIC_SCENE_H
#define TESTS_PERIODIC_SCENE_H

#include "scene.h"

/* The proportions of a cell. An open edge only bounds where entities are put. */
typedef struct cell {
    double edges[3][3];
    bool open[3];
} cell;

enum {
    ORTHOGONAL,
    CHANNEL,   /* Orthogonal, and open in y. */
    TRICLINIC, /* Lower triangular, as in LAMMPS. */
    OBLIQUE,   /* Left-handed, with no edge along an axis. */
    SHARP,     /* Its edges are nearly parallel. */
    SLAB,      /* Oblique, with its first edge open. */
    WIRE,      /* Oblique, with only its first edge periodic. */
    CELL_COUNT
};

extern const cell cells[CELL_COUNT];

/* Radii in [0.25, 0.5], spread evenly in a cell that has a corner at the origin, and is scaled to
 * this least width. */
scene scene_in_cell(variant kind, cell proportions, double width, uint32_t count, uint64_t seed);

/* The same, in a cell that gives a few pairs an entity. */
scene scene_periodic(variant kind, cell proportions, uint32_t count, uint64_t seed);

/* Gives the scene an orthogonal cell with this period on every axis. */
void scene_set_period(scene *s, double period);

/* How far a number of each edge, which need not be whole, goes on one axis. */
double scene_along_edges(const scene *s, const double counts[3], uint32_t axis);

void scene_move_by_edges(scene *s, uint32_t i, const double counts[3]);

/* Moves each entity to a random image of itself, at most `periods` away along each edge. */
void scene_unwrap(scene *s, int periods, uint64_t seed);

/* Moves each entity to the image whose centre is in the cell. */
void scene_wrap(scene *s);

/* Shrinks to a point each box that comes close to spanning half the cell, as rounding can make one
 * do far from the origin. */
void scene_collapse_wide_boxes(scene *s);

#endif
