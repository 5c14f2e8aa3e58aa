/* The kernels that keep a Verlet list's copy of the shapes by row. Both profiles use them. */
#include "../platform/kernel.h"
#include "skin.h"

KERNEL(copy_entities, SET)
{
    const Input input = INPUT_FROM_PARAMETERS;
    copy_shapes(space_of(own_plan), &input, count, to);
}

KERNEL(compare_labels, SET)
{
    const Input labels = INPUT_FROM_PARAMETERS;
    check_tags(own_plan, &labels, count, own_tags);
}

KERNEL(add_skin, SET)
{
    add_skins(own_plan, from, count, to, margin);
}

KERNEL(begin_filtering, SEARCH)
{
    if (member() == 0) open_filtering(own_plan, other_plan, candidate_counters, counters);
}
