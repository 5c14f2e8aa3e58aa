/* nearpairs across MPI ranks: each rank passes its own entities, and every overlapping pair is
 * reported on exactly one rank. Link with nearpairs_mpi, nearpairs and MPI.
 *
 * The conventions of nearpairs.h hold, and these:
 * - A collective call is made by every rank of the communicator, in the same order. If it fails on
 *   one, it returns the same status and message on all, and the context stays usable unless that is
 *   NPR_ERROR_DEVICE_LOST.
 * - Shapes are in host memory. Every rank that has any gives the same kind of shape, dimensions,
 *   type, reach and periods. Filters may be left out on some ranks, and then have their defaults.
 * - `ids` are global and all different, which is not checked. If no rank gives them, the entities
 *   are numbered from zero: those of rank 0 first, then those of rank 1, and so on.
 * - While a context is created, a failure of MPI itself goes to the error handler of the caller's
 *   communicator, and if that returns, gives NPR_ERROR_UNAVAILABLE. Later, it ends the job.
 * - A rank's C path uses one thread, unless its options ask for more. Only the calling thread calls
 *   MPI. With more threads, or with OpenCL, whose driver starts some, MPI needs at least
 *   MPI_THREAD_FUNNELED. Calls from another thread than the main one need MPI_THREAD_SERIALIZED,
 *   and calls on several at once MPI_THREAD_MULTIPLE. */
#ifndef NEARPAIRS_MPI_H
#define NEARPAIRS_MPI_H

#include "nearpairs.h"

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct npr_mpi_context npr_mpi_context;

/* Collective. The context talks on its own duplicate of `comm`. Either options may be NULL, and may
 * differ from rank to rank. Unless they name a device, the ranks of a node take its GPUs in turn:
 * the strongest, and those of its platform and kind with at least half its compute units, or with
 * NPR_BACKEND_CUDA from device 0 on. Only on the strongest does NPR_BACKEND_AUTO leave a GPU that
 * fails or lacks float64. `memory_limit` covers a rank's sets and searches, and not this layer's
 * arrays. Threads work only on the searches.
 *
 * On failure `*context` still holds the message and must still be destroyed; it is NULL only if
 * the context itself could not be allocated. */
NPR_API npr_status npr_mpi_context_create(MPI_Comm comm, const npr_context_options *options,
                                          const npr_set_options *set_options,
                                          npr_mpi_context **context);

/* Collective, and before MPI_Finalize. NULL is allowed. */
NPR_API void npr_mpi_context_destroy(npr_mpi_context *context);

/* Why the last failed call failed, and on which rank. Never NULL. `context` may be NULL. */
NPR_API const char *npr_mpi_message(const npr_mpi_context *context);

/* This rank's backend and device. Not collective. */
NPR_API npr_status npr_mpi_context_describe(npr_mpi_context *context, npr_device_info *info);

/* ---- Pairs ---------------------------------------------------------------------------------- */

/* The pairs are valid during the call. Returns false to end the search with NPR_STOPPED on every
 * rank. Ranks get different numbers of calls, so it must not wait for another rank. */
typedef bool (*npr_mpi_callback)(void *user, const npr_contact *pairs, uint64_t count);

typedef struct npr_mpi_request {
    size_t size;
    npr_output output;         /* NPR_OUTPUT_GROW, NPR_OUTPUT_COUNT or NPR_OUTPUT_CHUNKS. */
    npr_mpi_callback on_pairs; /* For NPR_OUTPUT_CHUNKS. */
    void *user;
} npr_mpi_request;

typedef struct npr_mpi_result {
    size_t size;
    uint64_t total; /* The pairs of all ranks. */
    uint64_t count; /* Those that this rank reports. It owns at least one entity of each. */
    /* For NPR_OUTPUT_GROW: their ids, with a < b, in any order. Valid until the next search. */
    const npr_contact *pairs;

    /* The rest of a successful result is this rank's too. */
    uint64_t skipped, tests;           /* As in npr_result. */
    uint64_t halo_sent, halo_received; /* Entities. */
    uint64_t bytes_sent; /* Of the halo, and of the boxes that cover this rank's region. */
    uint32_t partners;   /* The ranks that it sent a halo to or had one from. */

    /* After a failure, these are the same on every rank, and the members above are zero. */
    int failed_rank;                   /* The lowest on which it failed; -1 after a success. */
    npr_invalid_reason invalid_reason; /* For NPR_ERROR_ENTITY, with the id of one such entity. */
    uint64_t invalid_id;
} npr_mpi_result;

/* Collective. Finds the pairs that npr_find_pairs would find among the shapes of all ranks.
 * `request` may be NULL, and may differ from rank to rank.
 *
 * Any division of the entities gives the right pairs. It is fast if each rank's lie in a region of
 * their own, of any shape, since only those near another rank's are sent. */
NPR_API npr_status npr_mpi_find_pairs(npr_mpi_context *context, const npr_shapes *shapes,
                                      const npr_mpi_request *request, npr_mpi_result *result);

/* ---- Regions, for entities in any order ----------------------------------------------------- */

/* Its memory is the context's. It may be the input of the next partition, and is valid until one
 * has succeeded. */
typedef struct npr_mpi_part {
    size_t size;
    /* This rank's entities, with their ids and filters. Each view that is set has its stride, and a
     * point is the first view alone. The caller may write to the values. Rows are in the order of
     * the ranks that they came from, and then of their input rows, as after MPI_Alltoallv. */
    const npr_shapes *shapes;
    const int *destinations; /* The rank that each input row went to. */
    uint64_t bytes_sent;
} npr_mpi_part;

/* Collective. Cuts a Z-curve into an interval for each rank, and gives it a copy of the entities in
 * that. Counts differ by at most one. Invalid entities are left for the search to find. */
NPR_API npr_status npr_mpi_partition(npr_mpi_context *context, const npr_shapes *shapes,
                                     npr_mpi_part *part);

#ifdef __cplusplus
}
#endif

#endif
