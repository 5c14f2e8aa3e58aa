/* Copies the caller's filters to the set's tags, and their ids to `to`. Either may be NULL. */
#include "../platform/kernel.h"
#include "input_columns.h"

KERNEL(copy_labels, SET)
{
    const Input labels = INPUT_FROM_PARAMETERS;
    const Range share = own_share(count);
    GLOBAL uint64_t *ids = to;
    FOR_MEMBERS (row, share) {
        if (own_tags) own_tags[row] = tag_from(&labels, row);
        if (ids) ids[row] = id_from(&labels, row);
    }
}
