/* The rule for rays and casts (docs/rules.md), and a quick bound that it never undercuts. */
#ifndef NPR_RAYS_H
#define NPR_RAYS_H

#include "time_of_impact.h"

#define RAY_SLACK (8 * ROUNDING) /* For a device's inverse, and for the rule's own rounding. */

/* The boxes that the ray may meet. No shape in one is met before its `entry`. */
FUNCTION Mask may_enter(const Query *query, const Boxes *boxes, Reals *entry)
{
    Reals low[DIMS];
    Reals high[DIMS];
    Reals distance = splat(0);
    FOR_AXES (axis) {
        low[axis] = boxes->low[axis] - splat(query->high[axis]);
        high[axis] = boxes->high[axis] - splat(query->low[axis]);
        distance = greater(greater(-low[axis], high[axis]), distance);
    }
    /* The rule can misplace a sphere by a few roundings of its distance from the origin. */
    const Reals slack = BOXES ? splat(TINY) : distance * RAY_SLACK;
    Reals in = splat(0);
    Reals out = splat(query->at[GREATEST_T]);
    Mask outside = 0;
    FOR_AXES (axis) {
        const Reals from = low[axis] - slack;
        const Reals to = high[axis] + slack;
        const Real inverse = query->inverse[axis];
        if (inverse == 0) {
            outside |= at_most(splat(TINY), from) | at_most(to, splat(-TINY));
            continue;
        }
        const Reals a = from * splat(inverse);
        const Reals b = to * splat(inverse);
        in = greater(lesser(a, b), in);
        out = lesser(greater(a, b), out);
    }
    *entry = greater(lesser(in, splat(LARGEST_FINITE)) * (1 - RAY_SLACK) - 2 * TINY, splat(0));
    return ~outside & at_most(*entry, out + 2 * TINY);
}

FUNCTION Reals enter_boxes(const Query *query, const Shapes *boxes, Mask lanes)
{
    Reals in = splat(0);
    Reals out = splat(INFINITY);
    FOR_AXES (axis) {
        const Reals own_low = splat(query->low[axis]);
        const Reals own_high = splat(query->high[axis]);
        const Reals low = boxes->at[axis];
        const Reals high = boxes->at[MAX_CORNER(axis)];
        const Real direction = query->at[DIRECTION(axis)];
        if (direction == 0) {
            lanes &= at_most(low, own_high) & at_most(own_low, high);
            continue;
        }
        const Reals a = zeroed(exact_quotients(zeroed(low - own_high), direction, lanes));
        const Reals b = zeroed(exact_quotients(zeroed(high - own_low), direction, lanes));
        in = greater(lesser(a, b), in);
        out = lesser(greater(a, b), out);
    }
    return choose_reals(lanes & at_most(in, out), in, splat(MISSED));
}

/* By way of the nearest point on the line, which keeps small distant spheres precise. */
FUNCTION Reals enter_spheres(const Query *query, const Shapes *spheres, Mask lanes)
{
    const Reals radius = spheres->at[RADIUS] + splat(query->radius);
    const Reals squared_radius = radius * radius;
    Reals apart[DIMS];
    Reals ahead = splat(0);
    FOR_AXES (axis) {
        apart[axis] = spheres->at[axis] - splat(query->at[axis]);
        ahead += apart[axis] * splat(query->at[DIRECTION(axis)]);
    }
    const Mask inside = lanes & at_most(sum_of_squares(apart), squared_radius);
    lanes &= ~inside & at_most(splat(TINY), ahead);
    const Reals nearest = zeroed(exact_quotients(ahead, query->squared_length, lanes));
    FOR_AXES (axis) apart[axis] -= nearest * splat(query->at[DIRECTION(axis)]);
    const Reals squared_miss = sum_of_squares(apart);
    lanes &= at_most(squared_miss, squared_radius);
    const Reals half_chord = exact_roots(at_least_tiny(squared_radius - squared_miss), lanes);
    const Reals before = at_least_tiny(exact_quotients(half_chord, query->length, lanes));
    return choose_reals(lanes | inside,
                        choose_reals(lanes, at_least_tiny(nearest - before), splat(0)),
                        splat(MISSED));
}

OUTLINED void enter_other_kind(const Query *query, const Shapes *shapes, Mask lanes, Reals *times)
{
    RoundedBox own;
    FOR_AXES (axis) {
        own.low[axis] = BOXES ? query->at[axis] : query->low[axis];
        own.high[axis] = BOXES ? query->at[axis] : query->high[axis];
    }
    own.radius = query->radius;
    for (; lanes; lanes &= lanes - 1) {
        const RoundedBox other = rounded_box_in(shapes, lowest_bit(lanes));
        const RoundedBox difference = minkowski_difference(&own, &other);
        LANE(*times, lowest_bit(lanes)) =
            holds_origin(&difference)
                ? 0
                : enter_rounded_box(&difference, query->at + DIMS, query->at[GREATEST_T]);
    }
}

/* Where the ray meets the shapes in `lanes`. Elsewhere it is MISSED, which is past every limit, as
 * it may also be for a shape that is met after `worst`. */
FUNCTION Reals cast_ray(const Query *query, const Shapes *shapes, Mask lanes, Real worst)
{
    if (SETTLES_BITS || query->is_mixed) {
        const Boxes boxes = boxes_of(0, shapes);
        Reals entry;
        lanes &= may_enter(query, &boxes, &entry);
        lanes &= at_most(entry, splat(worst));
        if (!lanes) return splat(MISSED);
    }
    if (query->is_mixed) {
        const Shapes copy = *shapes; /* So that a ray's can stay in registers. */
        Reals times = splat(MISSED);
        enter_other_kind(query, &copy, lanes, &times);
        return times;
    }
    return BOXES ? enter_boxes(query, shapes, lanes) : enter_spheres(query, shapes, lanes);
}

#endif
