/* The rule for rays (docs/queries.md), and a quick bound that it never undercuts. */
#ifndef NPR_RAYS_H
#define NPR_RAYS_H

#include "probe.h"

#define RAY_SLACK (8 * ROUNDING) /* For a device's inverse, and for the rule's own rounding. */

/* The boxes that the ray may meet. No shape in one is met before its `entry`. */
FUNCTION Mask may_enter(const Probe *probe, const Boxes *boxes, Reals *entry)
{
    Reals low[DIMS];
    Reals high[DIMS];
    Reals distance = splat(0);
    FOR_AXES (axis) {
        low[axis] = boxes->low[axis] - splat(probe->at[axis]);
        high[axis] = boxes->high[axis] - splat(probe->at[axis]);
        distance = greater(greater(-low[axis], high[axis]), distance);
    }
    /* The rule can misplace a sphere by a few roundings of its distance from the origin. */
    const Reals slack = BOXES ? splat(TINY) : distance * RAY_SLACK;
    Reals in = splat(0);
    Reals out = splat(probe->at[GREATEST_T]);
    Mask outside = 0;
    FOR_AXES (axis) {
        const Reals from = low[axis] - slack;
        const Reals to = high[axis] + slack;
        const Real inverse = probe->inverse[axis];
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

#define MISSED ((Real)INFINITY)

FUNCTION Real enter_box(const Probe *probe, const Real *box)
{
    Real in = 0;
    Real out = INFINITY;
    FOR_AXES (axis) {
        const Real origin = probe->at[axis];
        const Real direction = probe->at[DIRECTION(axis)];
        if (direction == 0) {
            if (origin < box[axis] || origin > box[MAX_CORNER(axis)]) return MISSED;
            continue;
        }
        const Real a = zeroed(exact_quotient(zeroed(box[axis] - origin), direction));
        const Real b = zeroed(exact_quotient(zeroed(box[MAX_CORNER(axis)] - origin), direction));
        in = max_real(min_real(a, b), in);
        out = min_real(max_real(a, b), out);
    }
    return in <= out ? in : MISSED;
}

/* By way of the nearest point on the line, which keeps small distant spheres precise. */
FUNCTION Real enter_sphere(const Probe *probe, const Real *sphere)
{
    const Real squared_radius = sphere[RADIUS] * sphere[RADIUS];
    Real direction[DIMS];
    Real apart[DIMS];
    FOR_AXES (axis) {
        direction[axis] = probe->at[DIRECTION(axis)];
        apart[axis] = sphere[axis] - probe->at[axis];
    }
    if (dot_of(apart, apart) <= squared_radius) return 0;
    const Real ahead = zeroed(dot_of(apart, direction));
    if (!(ahead > 0)) return MISSED;
    const Real squared_length = dot_of(direction, direction);
    const Real nearest = zeroed(exact_quotient(ahead, squared_length));
    FOR_AXES (axis) apart[axis] -= nearest * direction[axis];
    if (!(dot_of(apart, apart) <= squared_radius)) return MISSED;
    const Real half_chord = exact_root(zeroed(squared_radius - dot_of(apart, apart)));
    const Real before = zeroed(exact_quotient(half_chord, exact_root(squared_length)));
    return max_real(zeroed(nearest - before), 0);
}

/* Where the ray meets the shapes in `lanes`. Elsewhere it is MISSED, which is past every limit. */
FUNCTION Reals enter_shapes(const Probe *probe, const Shapes *shapes, Mask lanes)
{
    Reals entries = splat(MISSED);
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_bit(lanes);
        Real shape[COMPONENTS];
        FOR_COMPONENTS (c) shape[c] = LANE(shapes->at[c], lane);
        const Real entry = BOXES ? enter_box(probe, shape) : enter_sphere(probe, shape);
        entries = choose_reals(1U << lane, splat(entry), entries);
    }
    return entries;
}

/* The same, but it skips the shapes that are certainly met after `worst`, or not at all. */
FUNCTION Reals cast_ray(const Probe *probe, const Shapes *shapes, Mask lanes, Real worst)
{
    const Boxes boxes = boxes_of(0, shapes);
    Reals entry;
    lanes &= may_enter(probe, &boxes, &entry);
    return enter_shapes(probe, shapes, lanes & at_most(entry, splat(worst)));
}

#endif
