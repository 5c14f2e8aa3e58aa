/* Dividing the Z-curve evenly among the ranks. */
#ifndef NPR_MPI_SPLITTERS_H
#define NPR_MPI_SPLITTERS_H

#include "context.h"

/* Collective, and ends in agreement. Fills `destinations` with an int for each row: the rank whose
 * part of the curve it lies in. */
npr_status npr_mpi_choose_destinations(npr_mpi_context *context, Array *destinations);

#endif
