/* Preparing a query's box that may run through many periodic cells. */
#ifndef NPR_LONG_BOXES_H
#define NPR_LONG_BOXES_H

#include "base/lattice.h"
#include "bvh/bvh_records.h"

/* Cuts short a side that runs through more than 64 cells, since the allowance for rounding grows
 * with it. In an orthogonal cell that changes no answer. */
void npr_shorten_side(const WideSpace *space, uint32_t dims, uint32_t axis, double *low,
                      double *high);

/* The vectors that kernels/queries/images.h takes, for a box in a triclinic cell. */
void npr_plan_images(const WideSpace *space, const double sides[3],
                     double vectors[IMAGE_VECTORS][3]);

#endif
