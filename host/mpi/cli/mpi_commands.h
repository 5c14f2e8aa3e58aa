/* The commands of nearpairs-mpi. Every rank runs one, and they fail together or not at all. */
#ifndef NEARPAIRS_MPI_COMMANDS_H
#define NEARPAIRS_MPI_COMMANDS_H

#include "options.h"

bool command_mpi_pairs(const options *chosen, failure *why);
bool command_mpi_bench(const options *chosen, failure *why);

#endif
