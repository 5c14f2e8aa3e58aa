/* Halo selection: which entities are sent to which ranks.
 *
 * Of two entities on different ranks, the one of higher priority is sent, and the rank that
 * receives it reports their pair. A larger size class has the higher priority, so one large entity
 * goes to the many that it covers, and not they to it. Within a class, one of each two ranks does
 * all the sending. A rank's border is those of its entities that a halo it receives may touch. */
#ifndef NPR_MPI_HALO_H
#define NPR_MPI_HALO_H

#include "context.h"

/* The priority of an entity of rank `owner`, which may be this one, for comparison with this
 * rank's own. Ties of class are broken so that each rank sends to about half of the others. */
static inline uint32_t priority_of(const Communicator *comm, int owner, uint64_t class)
{
    const bool sends_to_us =
        owner != comm->rank && (owner < comm->rank) == (owner + comm->rank) % 2;
    return 2 * (uint32_t) class + sends_to_us;
}

/* Collective. Routes this rank's halo, and lists its border. */
npr_status npr_mpi_route_halo(npr_mpi_context *context);

#endif
