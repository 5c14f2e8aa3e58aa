/* A domain decomposition of one input over some ranks. Except for rank_in, size_of and checksum_of,
 * every function here is collective, and fails on all ranks alike. */
#ifndef NEARPAIRS_MPI_DECOMPOSITION_H
#define NEARPAIRS_MPI_DECOMPOSITION_H

#include "engine.h"

#include <nearpairs_mpi.h>

typedef struct decomposition {
    MPI_Comm comm;
    const options *chosen;
    npr_mpi_context *context;
    npr_shapes shapes;           /* This rank's part. Its ids are rows of the input. */
    const char *name;            /* Of the file or the scene. */
    const char *assumed_columns; /* As in its frame. */
    uint64_t entities;           /* On all ranks. */
    uint64_t partition_bytes;
    double partition_ms;
} decomposition;

int rank_in(MPI_Comm comm);
int size_of(MPI_Comm comm);

/* If any rank has failed, all get the failure of the lowest. */
bool all_succeed(MPI_Comm comm, bool ok, failure *why);

uint64_t sum_over(MPI_Comm comm, uint64_t value);
uint64_t most_over(MPI_Comm comm, uint64_t value);

/* Each rank reads or generates a slice of the one input that `chosen` names, and the slices are
 * partitioned. Close it also after a failure. */
bool decomposition_open(decomposition *self, MPI_Comm comm, const options *chosen, failure *why);
void decomposition_close(decomposition *self);

/* `ms` gets the time from when all ranks are ready until all have their pairs. */
bool decomposition_search(const decomposition *self, const npr_mpi_request *request,
                          npr_mpi_result *result, double *ms, failure *why);

/* The sum of npr_checksum over pairs of ids, which is of their low 32 bits. */
uint64_t checksum_of(const npr_contact *pairs, uint64_t count);

/* The fields that both commands print, from each rank's result and checksum. NULL if memory ran
 * out on this rank. */
json_t *decomposition_describe(const decomposition *self, const npr_mpi_result *result,
                               uint64_t checksum);

#endif
