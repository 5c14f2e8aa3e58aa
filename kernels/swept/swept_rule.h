/* The rule that decides whether two bodies pair, and when. It gives the same bits with the two
 * swapped. For like shapes that do not move, it is the overlap rule of geometry/rule.h. */
#ifndef NPR_SWEPT_RULE_H
#define NPR_SWEPT_RULE_H

#include "bodies.h"

/* The image of b that a meets: its number on each edge, and where that puts it. */
typedef struct {
    Real periods[DIMS], offset[DIMS];
} BodyImage;

OUTLINED void find_image(InSpace space, const RoundedBox *a, const RoundedBox *b, BodyImage *found)
{
    Reals separation[DIMS];
    FOR_AXES (axis) {
        const Real twice = (a->low[axis] - b->low[axis]) + (a->high[axis] - b->high[axis]);
        separation[axis] = tamed(splat(twice * 0.5F));
    }
    const Image image = nearest_image(space, separation);
    FOR_AXES (k) {
        found->periods[k] = LANE(image.periods[k], 0);
        found->offset[k] = LANE(image.offset[k], 0);
    }
}

FUNCTION BodyImage image_of(InSpace space, const RoundedBox *a, const RoundedBox *b)
{
    BodyImage image = {{0}, {0}};
    if (space && space->periodic) find_image(space, a, b, &image);
    return image;
}

FUNCTION RoundedBox difference_in(InSpace space, const RoundedBox *a, const RoundedBox *b)
{
    RoundedBox difference = minkowski_difference(a, b);
    if (reach_is_max(space)) difference.radius = max_real(a->radius, b->radius);
    return difference;
}

FUNCTION bool shapes_overlap(InSpace space, const RoundedBox *a, const RoundedBox *b)
{
    const BodyImage image = image_of(space, a, b);
    RoundedBox difference = difference_in(space, a, b);
    bool boxes_touch = true;
    FOR_AXES (axis) {
        const Real offset = image.offset[axis];
        boxes_touch &=
            (a->low[axis] - offset <= b->high[axis]) & (b->low[axis] + offset <= a->high[axis]);
        difference.low[axis] += offset;
        difference.high[axis] += offset;
    }
    return difference.radius > 0 ? holds_origin(&difference) : boxes_touch;
}

FUNCTION RoundedBox shape_at_end(const Body *body)
{
    RoundedBox shape = body->shape;
    FOR_AXES (axis) {
        shape.low[axis] = flushed(shape.low[axis] + body->displacement[axis]);
        shape.high[axis] = flushed(shape.high[axis] + body->displacement[axis]);
    }
    return shape;
}

/* Of bodies that are apart at the start, in an open world. The last test makes up for rounding, so
 * that a pair of the next step's first moment is always a pair of this one. */
OUTLINED Real time_of_impact(InSpace space, const Body *a, const Body *b)
{
    Real velocity[DIMS];
    FOR_AXES (axis) {
        const Real relative = a->displacement[axis] - b->displacement[axis];
        velocity[axis] = abs_real(relative) < MIN_RADIUS ? 0 : relative;
    }
    const RoundedBox difference = difference_in(space, &a->shape, &b->shape);
    const Real t = speed_of(velocity) > 0 ? enter_rounded_box(&difference, velocity, 1) : MISSED;
    if (t <= 1) return t;
    const RoundedBox a_end = shape_at_end(a);
    const RoundedBox b_end = shape_at_end(b);
    return shapes_overlap(space, &a_end, &b_end) ? 1 : MISSED;
}

FUNCTION bool any_moves(const Bodies *first, const Bodies *second)
{
    return first->displacements || second->displacements;
}

/* From 0 to 1, or MISSED. Without `may_move`, both displacements are zero. */
FUNCTION Real first_contact(InSpace space, const Body *a, const Body *b, bool may_move)
{
    if (shapes_overlap(space, &a->shape, &b->shape)) return 0;
    return may_move ? time_of_impact(space, a, b) : MISSED;
}

#endif
