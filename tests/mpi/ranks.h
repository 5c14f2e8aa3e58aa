/* Every rank makes the same whole scene, keeps its share, and compares everyone's pairs with the
 * oracle's. */
#ifndef TESTS_MPI_RANKS_H
#define TESTS_MPI_RANKS_H

#include "support.h"

#include <nearpairs_mpi.h>
#include <stdio.h>

extern int rank, ranks;

/* On the C path, with the default options. */
extern npr_mpi_context *context;

typedef enum division {
    BY_SLABS,     /* Equal counts along x. */
    BY_TURNS,     /* No regions at all. */
    BY_TWO_RANKS, /* Slabs on the last two; the others are empty. */
    DIVISIONS
} division;

/* This rank's rows, with their filters. An entity's id is `id_of` its row in the whole scene. */
scene share_of(const scene *whole, division how);

/* Beyond 32 bits, and in the reverse order of the rows. */
static inline uint64_t id_of(uint64_t row)
{
    return UINT64_MAX - (row << 31);
}

/* With `options` NULL, on the C path. */
npr_mpi_context *open_ranks(const npr_context_options *options, const npr_set_options *set_options);

void expect_ok(const npr_mpi_context *on, npr_status status);

/* Collective. `pairs` are this rank's. */
void expect_oracles_pairs(const scene *whole, const npr_contact *pairs, uint64_t count);

/* Collective. Searches, and checks the pairs. */
npr_mpi_result expect_search(npr_mpi_context *on, const scene *whole, const npr_shapes *own);

/* The same for a division of the scene and, if asked, after a partition of that. */
npr_mpi_result expect_division(const scene *whole, division how, bool partitioned);

uint64_t over_ranks(uint64_t value, MPI_Op operation);

/* As add_group. After a failure on one rank, it ends the job, since the others may be waiting. */
TCase *add_ranks_group(Suite *suite, const char *tag);

Suite *pairs_suite(void);
Suite *halos_suite(void);
Suite *partitions_suite(void);
Suite *failures_suite(void);
Suite *mpi_errors_suite(void);
Suite *backends_suite(void);

#endif
