/* The rule for frusta (docs/rules.md), and its bound for a node. */
#ifndef NPR_FRUSTA_H
#define NPR_FRUSTA_H

#include "query.h"

typedef struct {
    Reals height;    /* Of the point farthest along the normal. It is NaN between infinities. */
    Reals magnitude; /* Of the largest terms that any point in the box has. */
} Height;

FUNCTION Height height_above(GLOBAL const Real *plane, const Reals *low, const Reals *high)
{
    Height sums = {splat(0), splat(abs_real(plane[DIMS]))};
    FOR_AXES (axis) {
        if (plane[axis] == 0) continue;
        sums.height += (plane[axis] > 0 ? high[axis] : low[axis]) * splat(plane[axis]);
        sums.magnitude += greater(-low[axis], high[axis]) * splat(abs_real(plane[axis]));
    }
    sums.height += splat(plane[DIMS]);
    return sums;
}

FUNCTION Mask is_negative(Reals heights)
{
    return at_most(heights, splat(-TINY));
}

/* For boxes, every step of the rule is monotonic. Spheres round in other ways than their boxes. */
FUNCTION Mask may_be_seen(const Query *query, const Boxes *boxes)
{
    Mask outside = 0;
    for (uint32_t k = 0; k < query->plane_count; k++) {
        const Height sums =
            height_above(query->numbers + k * PLANE_NUMBERS, boxes->low, boxes->high);
        outside |= is_negative(BOXES ? sums.height : sums.height + sums.magnitude * (4 * ROUNDING));
    }
    return ~outside & ALL_LANES;
}

FUNCTION Mask are_seen(const Query *query, const Shapes *shapes)
{
    Mask outside = 0;
    for (uint32_t k = 0; k < query->plane_count; k++) {
        GLOBAL const Real *plane = query->numbers + k * PLANE_NUMBERS;
        const Reals height = height_above(plane, shapes->at, shapes->at + MAX_CORNER(0)).height;
        const Mask is_clear =
            BOXES ? ALL_LANES : ~at_most(-shapes->at[RADIUS] * splat(plane[DIMS + 1]), height);
        outside |= is_negative(height) & is_clear;
    }
    return ~outside & ALL_LANES;
}

#endif
