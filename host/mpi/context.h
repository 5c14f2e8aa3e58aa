/* What a context holds, and the first step of both of its calls. */
#ifndef NPR_MPI_CONTEXT_H
#define NPR_MPI_CONTEXT_H

#include "exchange.h"
#include "occupancy.h"

/* What each rank tells all others about its shapes. */
typedef struct {
    uint64_t count;
    Schema schema;
} RankShapes;

/* Two sets, and the search between them. */
typedef struct {
    npr_set *first, *second;
    npr_search *search;
} TwoSetSearch;

struct npr_mpi_context {
    Communicator comm;
    Exchange exchange;

    npr_context *engine; /* As the caller's options ask. */
    npr_set *own;        /* This rank's entities, read in place. */
    npr_search *own_search;
    TwoSetSearch across; /* This rank's border against the halos that it receives. */

    npr_context *helper; /* On the C path, for work that is too small for a device. */
    npr_set *checked;    /* Updated with one entity, so that the library checks the shapes. */
    TwoSetSearch cells;  /* This rank's cells against those of other ranks. */

    /* Of the current call. */
    Array rank_shapes;
    npr_shapes shapes;
    EntityTable table; /* Its schema is that of all ranks, even if this one is empty. */
    WideSpace space;
    uint64_t total_count;

    struct {
        Occupancy grid;
        Array covered; /* The rows that the box cover is made of. */
        BoxCover cover;
        Array rank_bounds;   /* A Box for each rank, around its cover. */
        Array remote_cells;  /* The cells of other ranks that meet this one's bounds. */
        Array remote_bounds; /* A Box for each own cell, around the remote cells that it meets. */
        Array border;        /* The rows that another rank's halo may touch. */
    } region;

    struct {
        Array border_records, border_priorities;
        Array halo_records, halo_priorities;
        Array pairs;
    } found;

    struct {
        Array undecided, starts, pivots, histogram, buckets, drawn;
    } splitters;

    struct {
        Array destinations[2], records[2];
        int current; /* Which of those two the caller has. */
        npr_shapes shapes;
    } partition;
};

/* Refuses a context whose creation failed, and keeps that message. Creation fails on all ranks or
 * on none, so this needs no communication. */
static inline npr_status check_context(const npr_mpi_context *context)
{
    return context && context->comm.handle != MPI_COMM_NULL ? NPR_OK : NPR_ERROR_ARGUMENT;
}

/* Collective, and ends in agreement. Checks that the shapes of all ranks go together, and sets the
 * members of the current call. */
npr_status npr_mpi_begin_call(npr_mpi_context *context, const npr_shapes *shapes,
                              npr_status status);

#endif
