/* The overlap rule, for the C path and for every kernel. Everything else only has to be
 * conservative; this decides. It gives the same answer with its two shapes swapped. */
#ifndef NPR_RULE_H
#define NPR_RULE_H

#include "space.h"

/* A sphere is its centre, then its radius. A box is its min corner, then its max corner. In both,
 * the first DIMS components are the anchor: the point that decides its cell. */
#define COMPONENTS (BOXES ? 2 * DIMS : DIMS + 1)
#define RADIUS DIMS
#define MAX_CORNER(axis) (BOXES * DIMS + (axis))

#define FOR_COMPONENTS(c) UNROLLED for (int(c) = 0; (c) < COMPONENTS; (c)++)

#define MIN_RADIUS FOR_PRECISION(0x1p-39F, 0x1p-450)

typedef struct {
    Reals at[COMPONENTS];
} Shapes;

/* The value that the rule sees for a component of a valid shape. It makes the result the same
 * whether or not subnormals are flushed. A centre needs nothing: beside the least reach, a
 * subnormal is lost in rounding either way. An invalid shape stays invalid. */
FUNCTION Real canonical(Real value, int component)
{
    if (BOXES) return real_bits(value) & real_bits(INFINITY) ? value : 0;
    if (component != RADIUS || value > MIN_RADIUS) return value;
    return value > -LEAST_NORMAL ? MIN_RADIUS : value;
}

FUNCTION Reals sum_of_squares(const Reals *vector)
{
    Reals squares = vector[0] * vector[0] + vector[1] * vector[1];
    return DIMS == 3 ? squares + vector[DIMS - 1] * vector[DIMS - 1] : squares;
}

FUNCTION bool reach_is_max(InSpace space)
{
    return space && space->reach_is_max;
}

FUNCTION Reals reach_of(bool is_max, Reals a, Reals b)
{
    return is_max ? greater(a, b) : a + b;
}

/* From b's centre to a's. */
FUNCTION void separate(const Shapes *a, const Shapes *b, Reals *separation)
{
    FOR_AXES (axis) {
        separation[axis] = a->at[axis] - b->at[axis];
        if (!BOXES) continue;
        Reals corners = a->at[MAX_CORNER(axis)] - b->at[MAX_CORNER(axis)];
        separation[axis] = tamed((separation[axis] + corners) * 0.5F);
    }
}

/* Both shapes are canonical, and b is moved by `offset`, unless that is NULL. */
FUNCTION Mask overlap_at(bool is_max, const Shapes *a, const Shapes *b, const Reals *offset)
{
    if (BOXES) {
        Mask touching = ALL_LANES;
        FOR_AXES (axis) {
            Reals a_min = offset ? a->at[axis] - offset[axis] : a->at[axis];
            Reals b_min = offset ? b->at[axis] + offset[axis] : b->at[axis];
            touching &=
                at_most(a_min, b->at[MAX_CORNER(axis)]) & at_most(b_min, a->at[MAX_CORNER(axis)]);
        }
        return touching;
    }
    Reals separation[DIMS];
    separate(a, b, separation);
    FOR_AXES (axis) separation[axis] = offset ? separation[axis] - offset[axis] : separation[axis];
    Reals reach = reach_of(is_max, a->at[RADIUS], b->at[RADIUS]);
    return at_most(sum_of_squares(separation), reach * reach);
}

FUNCTION Image image_between(InSpace space, const Shapes *a, const Shapes *b)
{
    Reals separation[DIMS];
    separate(a, b, separation);
    return nearest_image(space, separation);
}

FUNCTION Mask overlap_by_images(InSpace space, const Shapes *a, const Shapes *b)
{
    const Image image = image_between(space, a, b);
    return overlap_at(space->reach_is_max, a, b, image.offset);
}

/* Shapes that are nearer than half of any width are their own nearest images. */
FUNCTION Mask are_near(Real near_squared, const Shapes *a, const Shapes *b)
{
    Reals separation[DIMS];
    separate(a, b, separation);
    return at_most(sum_of_squares(separation), splat(near_squared));
}

FUNCTION Mask overlap(InSpace space, const Shapes *a, const Shapes *b)
{
    if (space && are_near(space->near_squared, a, b) != ALL_LANES)
        return overlap_by_images(space, a, b);
    return overlap_at(reach_is_max(space), a, b, 0);
}

#endif
