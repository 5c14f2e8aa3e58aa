/* When one moving shape first touches another (docs/rules.md). Their Minkowski difference is a
 * box with rounded edges, and they touch when a ray from the origin, along their relative velocity,
 * is in it. Swapping the shapes negates every number, so it gives the same time to the last bit.
 *
 * All of this is for one pair at a time, after a test of their AABBs has left few. */
#ifndef NPR_TIME_OF_IMPACT_H
#define NPR_TIME_OF_IMPACT_H

#include "query.h"

#define MISSED ((Real)INFINITY)

/* The points within `radius` of a box. A sphere's box is its centre, and a box has no radius. */
typedef struct {
    Real low[DIMS], high[DIMS], radius;
} RoundedBox;

/* Of t. It is empty if `in` is above `out`. */
typedef struct {
    Real in, out;
} TimeSpan;

/* By its bits, since a branch on which side of a box a ray is would often be mispredicted. */
FUNCTION Real choose_real(bool condition, Real chosen, Real otherwise)
{
    const RealBits taken = 0 - (RealBits)condition;
    return bits_real((real_bits(chosen) & taken) | (real_bits(otherwise) & ~taken));
}

/* As `zeroed`, which is also zero for a NaN. */
FUNCTION Real zeroed_real(Real value)
{
    return abs_real(value) >= TINY ? value : 0;
}

FUNCTION Real quotient_of(Real dividend, Real divisor)
{
    return zeroed_real(exact_quotient(zeroed_real(dividend), divisor));
}

FUNCTION RoundedBox rounded_box_in(const Shapes *shapes, uint32_t lane)
{
    RoundedBox box;
    (void)lane;
    FOR_AXES (axis) {
        box.low[axis] = LANE(shapes->at[axis], lane);
        box.high[axis] = LANE(shapes->at[MAX_CORNER(axis)], lane);
    }
    box.radius = BOXES ? 0 : LANE(shapes->at[RADIUS], lane);
    return box;
}

/* The translations of `a` at which it touches `b`. Two sides at one infinity differ by a NaN, and
 * never part. */
FUNCTION RoundedBox minkowski_difference(const RoundedBox *a, const RoundedBox *b)
{
    RoundedBox difference;
    FOR_AXES (axis) {
        difference.low[axis] = max_real(b->low[axis] - a->high[axis], -MISSED);
        difference.high[axis] = min_real(b->high[axis] - a->low[axis], MISSED);
    }
    difference.radius = a->radius + b->radius;
    return difference;
}

FUNCTION Real gap_on(const RoundedBox *box, int axis)
{
    return max_real(max_real(box->low[axis], -box->high[axis]), 0);
}

/* For a box with a radius, this is the overlap rule of the two shapes. */
FUNCTION bool holds_origin(const RoundedBox *box)
{
    Real gaps[DIMS];
    FOR_AXES (axis) gaps[axis] = gap_on(box, axis);
    return dot_of(gaps, gaps) <= box->radius * box->radius;
}

/* When t * velocity is within `radius` of `centre`, by way of the nearest point, as for a ray. */
FUNCTION TimeSpan times_in_ball(const Real *centre, Real radius, const Real *velocity)
{
    const Real squared_speed = dot_of(velocity, velocity);
    const Real nearest =
        squared_speed > 0 ? quotient_of(dot_of(centre, velocity), squared_speed) : 0;
    Real miss[DIMS];
    FOR_AXES (axis) miss[axis] = centre[axis] - nearest * velocity[axis];
    const Real squared_miss = dot_of(miss, miss);
    if (!(squared_miss <= radius * radius)) return (TimeSpan){MISSED, -MISSED};
    if (squared_speed == 0) return (TimeSpan){-MISSED, MISSED};
    const Real half_chord = exact_root(zeroed_real(radius * radius - squared_miss));
    const Real passing = quotient_of(half_chord, exact_root(squared_speed));
    return (TimeSpan){zeroed_real(nearest - passing), nearest + passing};
}

/* The same ray and box, mirrored so that the ray runs towards no negative axis. */
typedef struct {
    RoundedBox box;
    Real speeds[DIMS];
} Approach;

FUNCTION Approach approach_to(const RoundedBox *box, const Real *velocity)
{
    Approach approach;
    approach.box.radius = box->radius;
    FOR_AXES (axis) {
        const Real sign = choose_real(velocity[axis] < 0, -1, 1);
        approach.box.low[axis] = min_real(sign * box->low[axis], sign * box->high[axis]);
        approach.box.high[axis] = max_real(sign * box->high[axis], sign * box->low[axis]);
        approach.speeds[axis] = sign * velocity[axis];
    }
    return approach;
}

/* When the ray is between the box's sides on one axis, with both moved out by `growth`. */
FUNCTION TimeSpan times_in_slab(const Approach *approach, int axis, Real growth)
{
    const Real low = approach->box.low[axis] - growth;
    const Real high = approach->box.high[axis] + growth;
    const Real speed = approach->speeds[axis];
    if (speed > 0) return (TimeSpan){quotient_of(low, speed), quotient_of(high, speed)};
    if (zeroed_real(low) > 0) return (TimeSpan){MISSED, MISSED};
    return (TimeSpan){-MISSED, zeroed_real(high) < 0 ? -MISSED : MISSED};
}

/* The box's sides cut `span`, in which the ray is in the AABB, into pieces. Where the ray is
 * outside the box on one axis at most, it is within the radius of a face. Elsewhere the nearest
 * part is a corner or an edge, which is a ball in the axes on which the ray is outside. A piece may
 * have no length, so that rounding cannot take the ray through a flat box. */
FUNCTION Real enter_by_pieces(const Approach *approach, TimeSpan span)
{
    TimeSpan slabs[DIMS];
    FOR_AXES (axis) slabs[axis] = times_in_slab(approach, axis, 0);
    Real finished = -MISSED; /* The last t at which a piece of no length was tried. */
    while (span.in <= span.out) {
        Real corner[DIMS];
        Real velocity[DIMS];
        Real end = MISSED;
        int outside = 0;
        FOR_AXES (axis) {
            const bool is_before = span.in < slabs[axis].in;
            const bool is_after = (span.in > slabs[axis].out) | (slabs[axis].out == finished);
            const Real side =
                choose_real(is_before, approach->box.low[axis], approach->box.high[axis]);
            corner[axis] = choose_real(is_before | is_after, side, 0);
            velocity[axis] = choose_real(is_before | is_after, approach->speeds[axis], 0);
            outside += is_before | is_after;
            const Real crossing = choose_real(is_before, slabs[axis].in, slabs[axis].out);
            end = min_real(choose_real(is_after, MISSED, crossing), end);
        }
        if (outside <= 1) return span.in;
        const TimeSpan ball = times_in_ball(corner, approach->box.radius, velocity);
        const Real t = max_real(ball.in, span.in);
        if (t <= min_real(ball.out, min_real(end, span.out))) return t;
        if (end == span.in) finished = end;
        span.in = end;
    }
    return MISSED;
}

/* The least t up to `limit`, which is finite, at which t * velocity is in the box, or MISSED. It is
 * never before the ray enters the AABB. */
OUTLINED Real enter_rounded_box(const RoundedBox *box, const Real *velocity, Real limit)
{
    const Approach approach = approach_to(box, velocity);
    TimeSpan span = {0, limit};
    FOR_AXES (axis) {
        const TimeSpan slab = times_in_slab(&approach, axis, box->radius);
        span = (TimeSpan){max_real(slab.in, span.in), min_real(slab.out, span.out)};
    }
    if (span.in > span.out) return MISSED;
    return box->radius > 0 ? enter_by_pieces(&approach, span) : span.in;
}

#endif
