/* What a context holds, and the first step of both of its calls. */
#ifndef NPR_MPI_CONTEXT_H
#define NPR_MPI_CONTEXT_H

#include "exchange.h"
#include "screen.h"

/* What every rank learns of each. */
typedef struct {
    uint64_t count;
    Form form;
} Share;

/* Two sets, and the search between them. */
typedef struct {
    npr_set *first, *second;
    npr_search *search;
} Matcher;

struct npr_mpi_context {
    Team team;
    Exchange exchange;

    npr_context *engine; /* As the caller's options ask. */
    npr_set *own;        /* This rank's entities, read in place. */
    npr_search *own_search;
    Matcher across; /* Its border against a halo. */

    npr_context *helper; /* On the C path, for work that is too small for a device. */
    npr_set *probe;
    Matcher cells;

    /* Of the current call. */
    Array shares;
    npr_shapes shapes;
    Table table; /* Its form is that of all ranks, even if this one is empty. */
    WideSpace space;
    uint64_t total_count;

    struct {
        Screen screen;
        Array outlined; /* The rows that the outline is of. */
        Outline outline;
        Array hulls, visitors, watches;
        Array border; /* The rows that another rank's halo may touch. */
    } region;

    struct {
        Array border_records, border_standings;
        Array halo_records, halo_standings;
        Array pairs;
    } found;

    struct {
        Array undecided, starts, pivots, tallies, buckets, drawn;
    } cuts;

    struct {
        Array destinations[2], records[2];
        int current; /* Which of those two the caller has. */
        npr_shapes shapes;
    } partition;
};

/* Refuses a context whose creation failed, as it then did on every rank. Its message stays. */
static inline npr_status check_context(const npr_mpi_context *context)
{
    return context && context->team.comm != MPI_COMM_NULL ? NPR_OK : NPR_ERROR_ARGUMENT;
}

/* Collective, and ends in agreement. Checks that the shapes of all ranks go together, and sets the
 * members of the current call. */
npr_status npr_mpi_admit(npr_mpi_context *context, const npr_shapes *shapes, npr_status status);

#endif
