#include "sized_structs.h"

#include "numbers.h"

#include <string.h>

#define MAX_STRUCT_BYTES 4096 /* More than this is a size that was never set. */

static size_t stated_size(const void *theirs)
{
    return *(const size_t *)theirs;
}

npr_status npr_check_struct(Message *message, StructKind kind, const void *theirs)
{
    if (!theirs) return FAIL_WITH(message, NPR_ERROR_ARGUMENT, "the %s is NULL", kind.name);
    size_t size = stated_size(theirs);
    if (size >= kind.first_size && size <= MAX_STRUCT_BYTES) return NPR_OK;
    return FAIL_WITH(message, NPR_ERROR_ARGUMENT, "%s.size is %zu: set it to sizeof(%s)", kind.name,
                     size, kind.name);
}

npr_status npr_read_struct(Message *message, StructKind kind, const void *theirs, void *ours)
{
    memset(ours, 0, kind.size);
    if (!theirs) return NPR_OK;
    TRY(npr_check_struct(message, kind, theirs));
    for (size_t k = kind.size; k < stated_size(theirs); k++) {
        if (((const char *)theirs)[k]) {
            return FAIL_WITH(message, NPR_ERROR_ARGUMENT,
                             "the %s uses a field that nearpairs %s does not have", kind.name,
                             npr_version());
        }
    }
    memcpy(ours, theirs, smaller(kind.size, stated_size(theirs)));
    return NPR_OK;
}

void npr_write_struct(StructKind kind, const void *ours, void *theirs)
{
    size_t size = stated_size(theirs);
    memset(theirs, 0, size);
    memcpy(theirs, ours, smaller(kind.size, size));
    *(size_t *)theirs = size;
}
