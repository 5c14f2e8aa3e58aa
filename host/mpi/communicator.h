/* A context's communicator, with this rank's arrays, and how a failure on one rank reaches all.
 *
 * A rank that fails must not return early, or the others would wait for it for ever. It makes the
 * same collective calls, with nothing to send, until npr_mpi_agree tells every rank. So collective
 * steps take the status so far, and do their own work only if it is NPR_OK. */
#ifndef NPR_MPI_COMMUNICATOR_H
#define NPR_MPI_COMMUNICATOR_H

#include "base/message.h"
#include "base/numbers.h"
#include "nearpairs_mpi.h"

/* A growable array, empty when zeroed. Its first allocation links it into the communicator's list,
 * from which it is freed, so the struct itself must not move. */
typedef struct Array {
    void *items;
    size_t count, capacity_bytes;
    struct Array *next;
} Array;

typedef struct {
    npr_status status;
    int rank;
    npr_invalid_reason invalid_reason;
    uint64_t invalid_id;
    Message message;
} Failure;

typedef struct {
    MPI_Comm handle;
    int rank, size;
    npr_allocator allocator;
    Array *arrays;
    Message cause; /* Of a failure on this rank, before record_failure adds the rank to it. */
    Failure failure;
} Communicator;

/* Returns `status`. Unless that is NPR_OK, makes `cause` the context's failure. */
static inline npr_status record_failure(Communicator *comm, npr_status status)
{
    if (status == NPR_OK) return NPR_OK;
    comm->failure = (Failure){.rank = comm->rank};
    npr_explain(&comm->failure.message, "rank %d: %s", comm->rank, comm->cause.text);
    return status;
}

#define FAIL(comm, status, ...) record_failure(comm, FAIL_WITH(&(comm)->cause, status, __VA_ARGS__))

/* Returns the `status` of a call to the library, and records its failure if it failed. */
static inline npr_status relay(Communicator *comm, const npr_context *context, npr_status status)
{
    return status == NPR_OK ? NPR_OK : FAIL(comm, status, "%s", npr_message(context));
}

/* The status for the `code` that the MPI function `name` returned, with MPI's message. */
npr_status npr_mpi_check(Communicator *comm, const char *name, int code);

/* For an MPI call under the caller's error handler, which may let it return. That is only while a
 * context is created: afterwards, errors on its communicator are fatal. */
#define CHECKED(comm, function, ...) npr_mpi_check(comm, #function, function(__VA_ARGS__))

/* Collective. Returns the status of the lowest rank that has failed, and copies its failure to all.
 * A function that "ends in agreement" returns the same status on every rank. */
npr_status npr_mpi_agree(Communicator *comm, npr_status status);

/* Adds `count` uninitialised items and returns the first, or records a failure and returns NULL.
 * Earlier items may move. */
void *npr_mpi_append(Communicator *comm, Array *array, size_t count, size_t item_bytes);

/* As npr_mpi_append, after emptying the array. */
static inline void *refill(Communicator *comm, Array *array, size_t count, size_t item_bytes)
{
    array->count = 0;
    return npr_mpi_append(comm, array, count, item_bytes);
}

static inline npr_status append_row(Communicator *comm, Array *rows, uint32_t row)
{
    uint32_t *entry = npr_mpi_append(comm, rows, 1, sizeof *entry);
    if (!entry) return NPR_ERROR_MEMORY;
    *entry = row;
    return NPR_OK;
}

void npr_mpi_free_arrays(Communicator *comm);

#endif
