#include "structs.h"

#include <string.h>

#define MAX_STRUCT_BYTES 4096 /* More than this is a size that was never set. */

/* Zero if it cannot be right. */
static size_t size_of(StructKind kind, const void *theirs)
{
    const size_t size = theirs ? *(const size_t *)theirs : 0;
    return size >= kind.first_size && size <= MAX_STRUCT_BYTES ? size : 0;
}

npr_status npr_mpi_check_struct(Team *team, StructKind kind, const void *theirs)
{
    if (size_of(kind, theirs)) return NPR_OK;
    return FAIL(team, NPR_ERROR_ARGUMENT, "the %s is NULL, or its size is not set to its sizeof",
                kind.name);
}

npr_status npr_mpi_read_struct(Team *team, StructKind kind, const void *theirs, void *ours)
{
    memset(ours, 0, kind.size);
    *(size_t *)ours = kind.size;
    if (!theirs) return NPR_OK;
    TRY(npr_mpi_check_struct(team, kind, theirs));
    const size_t size = size_of(kind, theirs);
    for (size_t k = kind.size; k < size; k++) {
        if (((const char *)theirs)[k])
            return FAIL(team, NPR_ERROR_ARGUMENT, "the %s has a field of a later release",
                        kind.name);
    }
    memcpy((size_t *)ours + 1, (const size_t *)theirs + 1, smaller(size, kind.size) - sizeof size);
    return NPR_OK;
}

void npr_mpi_write_struct(StructKind kind, const void *ours, void *theirs)
{
    const size_t size = size_of(kind, theirs);
    if (!size) return;
    memset((size_t *)theirs + 1, 0, size - sizeof size);
    memcpy((size_t *)theirs + 1, (const size_t *)ours + 1, smaller(size, kind.size) - sizeof size);
}
