/* The geometry of a scene's periodic cell. */
#ifndef TESTS_LATTICE_H
#define TESTS_LATTICE_H

#include "scene.h"

/* Edges and duals are rounded to the scene's type, and are zero in an open direction. */
typedef struct lattice {
    double edges[3][3];
    double duals[3][3]; /* The product of dual k and a vector counts the edges k in that vector. */
    double least_width; /* Between opposite faces. Infinite in an open world. */
    bool touches[3];    /* Whether some edge has a part along this axis. */
} lattice;

lattice lattice_of(const scene *s);

/* The same, or a reduced basis if the cell is sharply sheared. */
lattice lattice_for_queries(const scene *s);

/* The greatest ratio of an edge to its width. Infinite for a cell with no volume. */
double lattice_shear(const lattice *l);

/* Whether some edge does not lie along its own axis. */
bool lattice_is_triclinic(const lattice *l);

#endif
