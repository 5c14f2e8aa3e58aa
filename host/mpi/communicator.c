#include "communicator.h"

#include <string.h>

#define CACHE_LINE 64

npr_status npr_mpi_check(Communicator *comm, const char *name, int code)
{
    if (code == MPI_SUCCESS) return NPR_OK;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, cause, &length);
    return FAIL(comm, NPR_ERROR_UNAVAILABLE, "%s failed: %s", name, cause);
}

npr_status npr_mpi_agree(Communicator *comm, npr_status status)
{
    int first = status == NPR_OK ? comm->size : comm->rank;
    TRY(CHECKED(comm, MPI_Allreduce, MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm->handle));
    if (first == comm->size) return status;
    comm->failure.status = status;
    TRY(CHECKED(comm, MPI_Bcast, &comm->failure, sizeof comm->failure, MPI_BYTE, first,
                comm->handle));
    return comm->failure.status;
}

static npr_status grow(Communicator *comm, Array *array, size_t used_bytes, size_t needed_bytes)
{
    const npr_allocator *allocator = &comm->allocator;
    const size_t wanted = needed_bytes + larger(needed_bytes / 8, used_bytes / 2);
    const size_t bytes = (wanted / CACHE_LINE + 1) * CACHE_LINE;
    void *items = allocator->allocate(allocator->user, bytes, CACHE_LINE);
    if (!items)
        return FAIL(comm, NPR_ERROR_MEMORY, "could not allocate %zu bytes of host memory", bytes);
    if (array->items) {
        memcpy(items, array->items, used_bytes);
        allocator->release(allocator->user, array->items, array->capacity_bytes);
    } else {
        array->next = comm->arrays;
        comm->arrays = array;
    }
    array->items = items;
    array->capacity_bytes = bytes;
    return NPR_OK;
}

void *npr_mpi_append(Communicator *comm, Array *array, size_t count, size_t item_bytes)
{
    const size_t used = array->count * item_bytes;
    const size_t needed = used + count * item_bytes;
    const bool fits = array->items && needed <= array->capacity_bytes;
    if (!fits && grow(comm, array, used, needed) != NPR_OK) return NULL;
    array->count += count;
    return (char *)array->items + used;
}

void npr_mpi_free_arrays(Communicator *comm)
{
    for (Array *array = comm->arrays; array; array = array->next)
        comm->allocator.release(comm->allocator.user, array->items, array->capacity_bytes);
    comm->arrays = NULL;
}
