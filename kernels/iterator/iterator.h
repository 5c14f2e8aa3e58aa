/* What the caller's own kernels call. include/nearpairs_cl.h has the contracts. Every name but
 * those that begin with npr_ or NPR_ is hidden from the caller: see cmake/hide_names.cmake. */
#ifndef NPR_ITERATOR_H
#define NPR_ITERATOR_H

#include "../platform/exact.h"
#include "index_arguments.h"
#include "walk.h"

typedef Real npr_real;
typedef Walk npr_iterator;

typedef struct {
    IndexView view;
    uint32_t skips_invalid;
} npr_index;

typedef struct {
    uint32_t row, position;
    Real separation[3];
    Real squared_distance;
    int32_t shift[3];
} npr_neighbour;

#ifdef IN_CUDA
#define NPR_INDEX_PARAMETERS(name) IndexArguments npr_parameter_##name
#define NPR_INDEX(name) INDEX_NAMED(npr_parameter_##name.members.own)
#else
#define AS_PARAMETER(type, name) type name,
#define NPR_INDEX_PARAMETERS(name)                                                                 \
    INDEX_PARAMETERS(AS_PARAMETER, npr_parameter_##name)                                           \
    uint32_t npr_parameter_##name##_skips_invalid
#define NPR_INDEX(name) INDEX_NAMED(npr_parameter_##name)
#endif
#define INDEX_NAMED(name) (LITERAL(npr_index){INDEX_FROM_PARAMETERS(name), name##_skips_invalid})

FUNCTION uint32_t npr_count(npr_index index)
{
    return index.view.plan->count;
}

FUNCTION bool npr_is_valid(npr_index index)
{
    GLOBAL const Plan *plan = index.view.plan;
    return (plan->first_fault == NO_FAULT || index.skips_invalid) && plan->overreach.row == NO_ROW;
}

FUNCTION uint32_t npr_row_at(npr_index index, uint32_t position)
{
    return rows_at(index.view, position);
}

FUNCTION npr_iterator npr_neighbours_at(npr_index index, uint32_t position)
{
    return begin_walk(index.view, position);
}

FUNCTION npr_neighbour neighbour_at(const Walk *walk, uint32_t position, const Shapes *other)
{
    const InSpace space = space_of(walk->index.plan);
    npr_neighbour neighbour = {rows_at(walk->index, position), position};
    separate(&walk->shape, other, neighbour.separation);
    if (space && !are_near(space->near_squared, &walk->shape, other)) {
        const Image image = nearest_image(space, neighbour.separation);
        FOR_AXES (k) {
            neighbour.shift[k] = (int32_t)image.periods[k];
            neighbour.separation[k] -= image.offset[k];
        }
    }
    neighbour.squared_distance = sum_of_squares(neighbour.separation);
    return neighbour;
}

FUNCTION bool npr_next(npr_iterator *walk, npr_neighbour *neighbour)
{
    do {
        while (walk->candidates.begin < walk->candidates.end) {
            const uint32_t position = walk->candidates.begin++;
            const Shapes other = read_sorted(walk->index.sorted, position);
            if (!is_neighbour(walk, position, &other)) continue;
            *neighbour = neighbour_at(walk, position, &other);
            return true;
        }
    } while (next_range(walk));
    return false;
}

/* Below the least reach, a sum of squares would depend on whether subnormals are flushed. */
FUNCTION Real npr_distance(const npr_neighbour *neighbour)
{
    const Real squares = neighbour->squared_distance;
    return squares >= 4 * MIN_RADIUS * MIN_RADIUS ? exact_root(squares) : 0;
}

#endif
