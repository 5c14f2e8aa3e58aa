/* From the edges of a periodic cell to the record that ghosts are made with. */
#ifndef NPR_CELL_H
#define NPR_CELL_H

#include "base/lattice.h"
#include "ghosts/ghost_parameters.h"

/* `given` is three edges of three numbers each. Only with `may_reduce` can the record's basis be
 * another than theirs. */
npr_status npr_resolve_cell(Message *message, const double *given, KernelVariant variant,
                            npr_reach reach, bool may_reduce, Cell *cell);

/* However points lie in the cell, an average two of them meet by at least this many images within
 * `reach`. Zero if a direction is open. */
double npr_least_images(const Cell *cell, KernelVariant variant, double reach);

#endif
