#include "node_cores.h"

#include "decomposition.h"

#include <sched.h>

#ifdef CPU_COUNT

/* The most ranks that may run on any one of this rank's cores. A container's quota, where it is
 * less than those cores, is shared by all of the node's ranks however they are bound. */
static int ranks_sharing(MPI_Comm node, uint32_t cores)
{
    cpu_set_t allowed;
    const bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    int ranks_on[CPU_SETSIZE];
    for (int k = 0; k < CPU_SETSIZE; k++) ranks_on[k] = !is_known || CPU_ISSET(k, &allowed);
    MPI_Allreduce(MPI_IN_PLACE, ranks_on, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    if (!is_known || cores < (uint32_t)CPU_COUNT(&allowed)) return size_of(node);
    int most = 1;
    for (int k = 0; k < CPU_SETSIZE; k++)
        if (CPU_ISSET(k, &allowed) && ranks_on[k] > most) most = ranks_on[k];
    return most;
}

#else

/* This system does not bind processes to cores. */
static int ranks_sharing(MPI_Comm node, uint32_t cores)
{
    (void)cores;
    return size_of(node);
}

#endif

static uint32_t cores_for_rank(MPI_Comm comm)
{
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    const uint32_t cores = npr_host_cores();
    const uint32_t share = cores / (uint32_t)ranks_sharing(node, cores);
    MPI_Comm_free(&node);
    return share ? share : 1;
}

/* Ranks may have different options, so those without `all` take part too. */
options with_share_of_cores(const options *chosen)
{
    const uint32_t share = cores_for_rank(MPI_COMM_WORLD);
    options shared = *chosen;
    if (chosen->has_all_threads) shared.context.threads = share;
    return shared;
}
