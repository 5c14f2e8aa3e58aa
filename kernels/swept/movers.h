/* An entity as it casts its AABB through a motion BVH, and the tests that may leave out no pair.
 *
 * A pair belongs to the faster of its two bodies. So a fast one among many slow ones is a single
 * cast, and its long swept AABB is never in their way. */
#ifndef NPR_MOVERS_H
#define NPR_MOVERS_H

#include "../bvh/walker.h"
#include "motion_bvh.h"

#define TIME_SLACK 0x1p-19F /* For a device's division, and a few roundings. */

typedef struct {
    Query query; /* Its AABB at the start, as a cast whose greatest t is 1. */
    Body body;
    Real speed;
    bool is_fast;       /* It moves by more than its own size. */
    uint32_t ties_from; /* It takes the pairs with bodies of its own speed from this position on. */
} Mover;

/* Its AABB grows by all that the rule can take for zero in a pair with a body that is no faster.
 * Rounding grows with the distance travelled, so the tests below allow for it. Were it added here,
 * an enormous displacement would make the AABB cover the whole scene. */
FUNCTION void open_mover(Mover *mover, InSpace space)
{
    Query *query = &mover->query;
    const Real *displacement = mover->body.displacement;
    mover->speed = speed_of(displacement);
    const RoundedBox bounds =
        padded_bounds(&mover->body.shape, mover->speed * (4 * TINY) + 2 * MIN_RADIUS);
    Real size = 0;
    FOR_AXES (axis) {
        query->low[axis] = bounds.low[axis];
        query->high[axis] = bounds.high[axis];
        size = max_real(bounds.high[axis] - bounds.low[axis], size);
    }
    mover->is_fast = mover->speed > size;
    query->at[GREATEST_T] = 1;
    query->is_wide = false;
    if (space && space->periodic) enter_space(space, query);
    if (mover->speed == 0) return;
    FOR_AXES (axis)
        query->inverse[axis] =
            abs_real(displacement[axis]) < MIN_RADIUS ? 0 : 1 / displacement[axis];
}

FUNCTION Mask may_meet_still(InSpace space, const Mover *mover, const Boxes *boxes)
{
    Reals entry;
    return mover->speed > 0 ? may_enter(&mover->query, boxes, &entry)
                            : may_touch(space, &mover->query, boxes);
}

/* Of those from `position` up to `end`, the children or entities that may have a pair of its own.
 *
 * The gap between two facing sides changes at a constant rate, so it closes or opens once at most.
 * The boxes meet if the last gap closes before the first opens. */
FUNCTION Mask may_meet_moving(const Mover *mover, const Motions *motions, Uints ends)
{
    const Reals speed = splat(mover->speed);
    const Mask loses_ties = at_most_uint(ends, splat_uint(mover->ties_from));
    Mask lanes =
        at_most(motions->least_speed, speed) & ~(loses_ties & at_most(speed, motions->least_speed));
    const Real slack = mover->speed * RAY_SLACK;
    Reals in = splat(0);
    Reals out = splat(1);
    FOR_AXES (axis) {
        const Real low = mover->query.low[axis];
        const Real high = mover->query.high[axis];
        const Real move = mover->body.displacement[axis];
        UNROLLED for (int side = 0; side < 2; side++)
        {
            const Reals at_start = side ? splat(low) - motions->start.high[axis]
                                        : motions->start.low[axis] - splat(high);
            const Reals at_end = side ? splat(low + (move - slack)) - motions->end.high[axis]
                                      : motions->end.low[axis] - splat(high + (move + slack));
            lanes &= at_most(lesser(at_start, at_end), splat(0));
            if (!mover->is_fast) continue;
            const Reals crossing = at_start * (splat(1) / magnitude(at_start - at_end));
            in = greater(crossing, in);
            out = least_of(at_most(splat(TINY), at_end), -crossing, out);
        }
    }
    return lanes & at_most(in, out * (1 + TIME_SLACK));
}

#endif
