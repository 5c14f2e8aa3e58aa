#include "team.h"

#include <string.h>

#define CACHE_LINE 64

npr_status npr_mpi_check(Team *team, const char *name, int code)
{
    if (code == MPI_SUCCESS) return NPR_OK;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, cause, &length);
    return FAIL(team, NPR_ERROR_UNAVAILABLE, "%s failed: %s", name, cause);
}

npr_status npr_mpi_agree(Team *team, npr_status status)
{
    int first = status == NPR_OK ? team->size : team->rank;
    TRY(CHECKED(team, MPI_Allreduce, MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, team->comm));
    if (first == team->size) return status;
    team->failure.status = status;
    TRY(CHECKED(team, MPI_Bcast, &team->failure, sizeof team->failure, MPI_BYTE, first,
                team->comm));
    return team->failure.status;
}

static npr_status grow(Team *team, Array *array, size_t used_bytes, size_t needed_bytes)
{
    const npr_allocator *allocator = &team->allocator;
    const size_t wanted = needed_bytes + larger(needed_bytes / 8, used_bytes / 2);
    const size_t bytes = (wanted / CACHE_LINE + 1) * CACHE_LINE;
    void *items = allocator->allocate(allocator->user, bytes, CACHE_LINE);
    if (!items)
        return FAIL(team, NPR_ERROR_MEMORY, "could not allocate %zu bytes of host memory", bytes);
    if (array->items) {
        memcpy(items, array->items, used_bytes);
        allocator->release(allocator->user, array->items, array->capacity_bytes);
    } else {
        array->next = team->arrays;
        team->arrays = array;
    }
    array->items = items;
    array->capacity_bytes = bytes;
    return NPR_OK;
}

void *npr_mpi_append(Team *team, Array *array, size_t count, size_t item_bytes)
{
    const size_t used = array->count * item_bytes;
    const size_t needed = used + count * item_bytes;
    const bool fits = array->items && needed <= array->capacity_bytes;
    if (!fits && grow(team, array, used, needed) != NPR_OK) return NULL;
    array->count += count;
    return (char *)array->items + used;
}

void npr_mpi_free_arrays(Team *team)
{
    for (Array *array = team->arrays; array; array = array->next)
        team->allocator.release(team->allocator.user, array->items, array->capacity_bytes);
    team->arrays = NULL;
}
