/* Dividing a node's cores among its ranks, for --threads all. */
#ifndef NEARPAIRS_MPI_NODE_CORES_H
#define NEARPAIRS_MPI_NODE_CORES_H

#include <nearpairs_mpi.h>

/* Collective. The cores that this rank may use, over the number of ranks that share them, rounded
 * down but at least 1. A rank that is bound to cores of its own gets all of those. */
uint32_t cores_for_rank(MPI_Comm comm);

#endif
