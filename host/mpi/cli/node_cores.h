/* Dividing a node's cores among its ranks, for --threads all. */
#ifndef NEARPAIRS_MPI_NODE_CORES_H
#define NEARPAIRS_MPI_NODE_CORES_H

#include "options.h"

/* Collective over all ranks. The options, in which the `all` of --threads has become the cores that
 * this rank may use over the number of ranks that share them, rounded down but at least 1. A rank
 * that is bound to cores of its own gets all of those. */
options with_share_of_cores(const options *chosen);

#endif
