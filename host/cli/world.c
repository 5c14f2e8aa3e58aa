#include "world.h"

bool worlds_match(const npr_shapes *a, const npr_shapes *b)
{
    for (size_t edge = 0; edge < 3; edge++)
        for (size_t axis = 0; axis < 3; axis++)
            if (a->lattice[edge][axis] != b->lattice[edge][axis]) return false;
    return true;
}

bool world_is_periodic(const npr_shapes *shapes)
{
    return !worlds_match(shapes, &(npr_shapes){0});
}

static void set_lattice(const options *chosen, frame *data)
{
    npr_shapes *shapes = &data->shapes;
    memset(shapes->lattice, 0, sizeof shapes->lattice);
    for (size_t k = 0; k < shapes->dims; k++) {
        if (chosen->periodic == PERIODIC_GIVEN)
            shapes->lattice[k][k] = chosen->periods[k];
        else if (chosen->periodic == PERIODIC_BOX || data->box.is_periodic[k])
            memcpy(shapes->lattice[k], data->box.edges[k], shapes->dims * sizeof(double));
    }
}

static bool share_lattice(npr_shapes *first, npr_shapes *second, failure *why)
{
    if (!world_is_periodic(first))
        memcpy(first->lattice, second->lattice, sizeof first->lattice);
    else if (!world_is_periodic(second))
        memcpy(second->lattice, first->lattice, sizeof second->lattice);
    return worlds_match(first, second) ||
           FAIL(why, "its periodic box differs from that of --against: give --periodic LX,LY,LZ or "
                     "--periodic none");
}

bool world_apply(const options *chosen, frame *first, frame *second, failure *why)
{
    set_lattice(chosen, first);
    if (second) set_lattice(chosen, second);
    if (second && !share_lattice(&first->shapes, &second->shapes, why)) return false;
    return chosen->periodic != PERIODIC_BOX || world_is_periodic(&first->shapes) ||
           first->shapes.count == 0 ||
           FAIL(why, "it has no box for --periodic box: give --periodic LX,LY,LZ");
}
