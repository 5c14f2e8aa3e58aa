#ifndef NEARPAIRS_MPI_WRITE_H
#define NEARPAIRS_MPI_WRITE_H

#include "decomposition.h"
#include "write/output.h"

/* Collective. The ranks send their pairs to rank 0 in turn, a block at a time, and it writes them
 * to `file`, which only it has opened. */
bool write_all_pairs(MPI_Comm comm, output *file, const npr_mpi_result *result, failure *why);

#endif
