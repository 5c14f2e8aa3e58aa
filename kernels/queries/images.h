/* Overlaps with a long box in a triclinic cell, where the image that is nearest to the box's centre
 * can miss it while a far one does not.
 *
 * The shifts that make an entity overlap a query fill a box with rounded edges. Nested loops, one
 * for each edge of a basis, enumerate the lattice points in it. Each takes its bounds from the
 * directions in which the loops within it cannot move an image. The host picks the basis to suit
 * the query, which keeps the loops short: see host/api/long_boxes.c. */
#ifndef NPR_IMAGES_H
#define NPR_IMAGES_H

#include "ranges.h"

#define FARTHEST_STEP 0x1p20F /* Keeps steps finite, and whole numbers exact. */
#define MAX_STEPS 32.0F       /* In one loop, each way. */

/* The shifts that lie within `radius` of a box. */
typedef struct {
    Reals low[DIMS], high[DIMS], radius;
} Shifts;

typedef struct {
    Reals at[DIMS];
} Shift;

/* What is left of one loop, in multiples of its edge. */
typedef struct {
    Reals next, last;
} Steps;

FUNCTION GLOBAL const Real *image_vector(const Query *query, int number)
{
    return query->numbers + 2 * DIMS + 2 + number * DIMS;
}

FUNCTION Shifts overlapping_shifts(uint32_t kind, const Query *query, const Shapes *shapes)
{
    Shifts shifts;
    FOR_AXES (axis) {
        const Real high = kind == QUERY_BOX ? query->at[DIMS + axis] : query->at[axis];
        shifts.low[axis] = tamed(splat(query->at[axis]) - shapes->at[MAX_CORNER(axis)]);
        shifts.high[axis] = tamed(splat(high) - shapes->at[axis]);
    }
    shifts.radius = BOXES ? splat(kind == QUERY_BOX ? 0 : query->at[RADIUS]) : shapes->at[RADIUS];
    return shifts;
}

/* The lanes in which the 27 images that `meet` tries may not be enough. */
FUNCTION Mask are_long(uint32_t kind, InSpace space, const Query *query, const Shapes *shapes)
{
    Mask longer = 0;
    FOR_AXES (k) {
        if (!has_axis(space->periodic, k)) continue;
        Reals span = BOXES ? reach_along(space, shapes, k) : 2.0F * shapes->at[RADIUS];
        for (int axis = 0; axis < DIMS && kind == QUERY_BOX; axis++) {
            const Real side = tamed_real(query->at[DIMS + axis] - query->at[axis]);
            span += side * abs_real(space->normals[k][axis]);
        }
        longer |= at_most(splat((kind == QUERY_BOX ? 2.5F : 0.5F) * space->widths[k]), span);
    }
    return longer;
}

/* Keeps the steps along `edge` that take `start` into the shifts, as seen along a direction whose
 * length is at most 1. */
FUNCTION void clip_steps(Steps *steps, const Shifts *shifts, const Shift *start,
                         GLOBAL const Real *edge, const Real *direction)
{
    Reals to = shifts->radius + FARTHEST_STEP * TINY;
    Reals from = -to;
    Real pitch = 0;
    FOR_AXES (axis) {
        const Reals a = (shifts->low[axis] - start->at[axis]) * direction[axis];
        const Reals b = (shifts->high[axis] - start->at[axis]) * direction[axis];
        from += lesser(a, b);
        to += greater(a, b);
        pitch += edge[axis] * direction[axis];
    }
    if (abs_real(pitch) < TINY) pitch = TINY; /* Then every step is kept, or none. */
    from = zeroed(exact_quotients(zeroed(from), pitch, ALL_LANES));
    to = zeroed(exact_quotients(zeroed(to), pitch, ALL_LANES));
    steps->next = greater(lesser(from, to), steps->next);
    steps->last = lesser(greater(from, to), steps->last);
}

FUNCTION Reals ceiling_of(Reals values)
{
    const Reals nearest = whole(values);
    return choose_reals(at_most(values, nearest), nearest, nearest + 1);
}

/* The loop along edge k, from a shift that has taken its steps along the later edges. */
OUTLINED Steps steps_along(const Query *query, int k, const Shifts *shifts, const Shift *start)
{
    GLOBAL const Real *edge = image_vector(query, k);
    Real farthest = 0;
    FOR_AXES (axis) farthest = edge[axis] != 0 ? FARTHEST_STEP : farthest;
    Steps steps = {splat(-farthest), splat(farthest)};
    for (int n = 0; n < (k == 2 ? 1 : k == 1 ? 3 : DIMS); n++) {
        GLOBAL const Real *across = image_vector(query, k == 2 ? ACROSS_PLANES : ACROSS_LINES + n);
        Real direction[DIMS];
        FOR_AXES (axis) direction[axis] = k ? across[axis] : (Real)(axis == n);
        clip_steps(&steps, shifts, start, edge, direction);
    }
    const Reals first = ceiling_of(steps.next);
    const Reals last = -ceiling_of(-steps.last);
    const Reals middle = greater(first, lesser(last, splat(0)));
    return (Steps){greater(first, middle - MAX_STEPS), lesser(last, middle + MAX_STEPS)};
}

FUNCTION Shift moved_along(const Query *query, int k, Shift shift, Reals steps)
{
    FOR_AXES (axis) shift.at[axis] += steps * image_vector(query, k)[axis];
    return shift;
}

#define FOR_STEPS(steps, lanes, start, allowed)                                                    \
    for (Steps(steps) = (start); ((lanes) = (allowed)&at_most((steps).next, (steps).last));        \
         (steps).next += 1)

/* Of the entities in `lanes`, those that overlap the query in an image that `meet` leaves out. */
OUTLINED Mask overlap_far_images(uint32_t kind, InSpace space, const Query *query,
                                 const Shapes *shapes, Mask lanes)
{
    lanes &= are_long(kind, space, query, shapes);
    if (!lanes) return 0;
    Shifts shifts = overlapping_shifts(kind, query, shapes);
    /* The loops allow for rounding, and meet_at decides. */
    shifts.radius = tamed(shifts.radius) + exact_root(space->near_squared) * FINE_ROUNDING;
    Reals least[DIMS];
    FOR_AXES (axis) least[axis] = greater(shifts.low[axis], lesser(shifts.high[axis], splat(0)));
    const Image nearest = image_near(space, least);
    Shift anchor;
    FOR_AXES (axis) anchor.at[axis] = nearest.offset[axis];

    const Steps just_one = {splat(0), splat(0)};
    Mask found = 0;
    Mask in_plane;
    Mask in_line;
    Mask in_point;
    FOR_STEPS (c, in_plane, DIMS == 3 ? steps_along(query, 2, &shifts, &anchor) : just_one,
               lanes & ~found) {
        const Shift plane = moved_along(query, 2, anchor, c.next);
        FOR_STEPS (b, in_line, steps_along(query, 1, &shifts, &plane), in_plane & ~found) {
            const Shift line = moved_along(query, 1, plane, b.next);
            FOR_STEPS (a, in_point, steps_along(query, 0, &shifts, &line), in_line & ~found) {
                const Shift point = moved_along(query, 0, line, a.next);
                /* An overlap with a box makes no use of the separation. */
                found |= in_point & meet_at(kind, query, shapes, least, point.at).overlapping;
            }
        }
    }
    return found;
}

/* Of the entities in `lanes`, those that a sphere query or a box query finds. */
FUNCTION Mask in_range(uint32_t kind, InSpace space, const Query *query, const Shapes *shapes,
                       Mask lanes)
{
    const Mask found = lanes & meet(kind, space, query, shapes, 0).overlapping;
    const bool has_box = BOXES || kind == QUERY_BOX;
    if (!has_box || !space || !space->is_skewed || found == lanes) return found;
    const Shapes copy = *shapes;
    return found | overlap_far_images(kind, space, query, &copy, lanes & ~found);
}

#endif
