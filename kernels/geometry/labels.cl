/* Copies the caller's filters and ids into the set. Both profiles use it. */
#include "../parameters.h"
#include "../platform/group.h"

KERNEL void label_entities(INPUT_PARAMETERS, uint count, uint share, __global Tag *tags,
                           __global ulong *ids)
{
    Input labels = INPUT_FROM_PARAMETERS;
    uint begin = get_group_id(0) * share;
    for (uint row = begin + member(); row < min(begin + share, count); row += GROUP_SIZE)
        copy_labels(&labels, row, tags, ids);
}
