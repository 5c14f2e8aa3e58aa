/* Which entities go to which ranks.
 *
 * Of two entities on different ranks, the one of higher standing travels, and the other's rank
 * reports their pair. The larger class of sizes stands higher, so a giant goes to the many that it
 * covers, and not they to it. Within a class, one rank of each two does all the sending. */
#ifndef NPR_MPI_HALO_H
#define NPR_MPI_HALO_H

#include "context.h"

/* As this rank sees an entity of rank `owner`, which may be itself. Each rank sends to about half
 * of the others. */
static inline uint32_t standing_of(const Team *team, int owner, uint64_t class)
{
    const bool sends_to_us =
        owner != team->rank && (owner < team->rank) == (owner + team->rank) % 2;
    return 2 * (uint32_t) class + sends_to_us;
}

/* Collective. Routes this rank's halo, and lists its border. */
npr_status npr_mpi_route_halo(npr_mpi_context *context);

#endif
