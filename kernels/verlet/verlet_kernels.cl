/* The kernels that keep a Verlet list's copy of the shapes by row. Both profiles use them. */
#include "../platform/kernel.h"
#include "skin.h"

KERNEL(copy_entities, SET)
{
    const Input input = INPUT_FROM_PARAMETERS;
    copy_shapes(space_of(own_plan), &input, count, to);
}

KERNEL(check_rows, SET)
{
    const Input input = INPUT_FROM_PARAMETERS;
    if (space_of(own_plan))
        check_skins_by_row(own_plan, space_of(own_plan), &input, count, from, to, margin);
    else
        check_skins_by_row(own_plan, 0, &input, count, from, to, margin);
}

KERNEL(compare_labels, SET)
{
    const Input labels = INPUT_FROM_PARAMETERS;
    check_tags(own_plan, &labels, count, own_tags);
    check_ids(own_plan, &labels, count, from);
}

KERNEL(add_skin, SET)
{
    add_skins(own_plan, from, count, to, margin);
}

KERNEL(begin_filtering, SEARCH)
{
    if (member() == 0) open_filtering(own_plan, other_plan, candidate_counters, counters);
}
