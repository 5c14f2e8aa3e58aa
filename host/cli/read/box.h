/* The box of a simulation, as a file or a scene gives it. */
#ifndef NEARPAIRS_BOX_H
#define NEARPAIRS_BOX_H

#include <stdbool.h>

/* A zeroed one is no box. */
typedef struct world_box {
    double origin[3];
    double edges[3][3]; /* One vector a row. */
    bool is_periodic[3];
    bool lacks_flags; /* The file does not say which edges are periodic. */
} world_box;

static inline bool box_is_tilted(const world_box *box)
{
    for (int k = 0; k < 3; k++)
        if (box->edges[k][(k + 1) % 3] != 0 || box->edges[k][(k + 2) % 3] != 0) return true;
    return false;
}

static inline bool box_is_given(const world_box *box)
{
    return box->edges[0][0] != 0 || box->edges[1][1] != 0 || box->edges[2][2] != 0 ||
           box_is_tilted(box);
}

/* True if the file calls an edge periodic, and gives it no length. */
static inline bool box_lacks_an_edge(const world_box *box, int dims)
{
    for (int k = 0; k < dims; k++) {
        const double *edge = box->edges[k];
        if (box->is_periodic[k] && edge[0] == 0 && edge[1] == 0 && edge[2] == 0) return true;
    }
    return false;
}

#endif
