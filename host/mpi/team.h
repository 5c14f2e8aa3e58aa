/* The ranks of a context: their memory, and how one's failure becomes everyone's.
 *
 * A rank that fails does not leave. It goes through the same collective steps with nothing to
 * send, until npr_mpi_agree. So those steps take the status so far, and return it unless it was
 * NPR_OK. */
#ifndef NPR_MPI_TEAM_H
#define NPR_MPI_TEAM_H

#include "base/message.h"
#include "base/numbers.h"
#include "nearpairs_mpi.h"

/* A zeroed one is empty. It never moves, and its team frees it. */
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
    MPI_Comm comm;
    int rank, size;
    npr_allocator allocator;
    Array *arrays;
    Message cause; /* Of a failure on this rank, before record_failure adds the rank to it. */
    Failure failure;
} Team;

/* Returns `status`. Unless that is NPR_OK, makes `cause` the context's failure. */
static inline npr_status record_failure(Team *team, npr_status status)
{
    if (status == NPR_OK) return NPR_OK;
    team->failure = (Failure){.rank = team->rank};
    npr_explain(&team->failure.message, "rank %d: %s", team->rank, team->cause.text);
    return status;
}

#define FAIL(team, status, ...) record_failure(team, FAIL_WITH(&(team)->cause, status, __VA_ARGS__))

/* Returns `status`, and takes the context's message unless that is NPR_OK. */
static inline npr_status relay(Team *team, const npr_context *context, npr_status status)
{
    return status == NPR_OK ? NPR_OK : FAIL(team, status, "%s", npr_message(context));
}

/* The status for the `code` that the MPI function `name` returned, with MPI's message. */
npr_status npr_mpi_check(Team *team, const char *name, int code);

/* For an MPI call under the caller's error handler, which may let it return. That is only while a
 * context is created: afterwards, errors on the team's communicator are fatal. */
#define CHECKED(team, function, ...) npr_mpi_check(team, #function, function(__VA_ARGS__))

/* Collective. The status of the lowest rank that has failed, whose failure is then everyone's. */
npr_status npr_mpi_agree(Team *team, npr_status status);

/* Room for `count` more items, or NULL with a message. Earlier items may move. */
void *npr_mpi_append(Team *team, Array *array, size_t count, size_t item_bytes);

/* The same, in place of the items that it had. */
static inline void *refill(Team *team, Array *array, size_t count, size_t item_bytes)
{
    array->count = 0;
    return npr_mpi_append(team, array, count, item_bytes);
}

static inline npr_status append_row(Team *team, Array *rows, uint32_t row)
{
    uint32_t *entry = npr_mpi_append(team, rows, 1, sizeof *entry);
    if (!entry) return NPR_ERROR_MEMORY;
    *entry = row;
    return NPR_OK;
}

void npr_mpi_free_arrays(Team *team);

#endif
