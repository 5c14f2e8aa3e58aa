/* The rules for sphere, box and nearest queries (docs/rules.md), and their bounds for nodes. */
#ifndef NPR_RANGES_H
#define NPR_RANGES_H

#include "query.h"

FUNCTION Mask may_touch(InSpace space, const Query *query, const Boxes *boxes)
{
    Mask touching = ALL_LANES;
    FOR_AXES (k) {
        if (IS_PERIODIC_ON(space, k)) {
            const Reals gap = periodic_gap(space, k, boxes->low[k], boxes->high[k], query->low[k],
                                           query->high[k]);
            touching &= ~at_most(splat(TINY), gap);
        } else {
            touching &= at_most(boxes->low[k], splat(query->high[k])) &
                        at_most(splat(query->low[k]), boxes->high[k]);
        }
    }
    return touching;
}

/* No centre in a box has a lower measure. In an open world, every step is monotonic. */
FUNCTION Reals least_squares(InSpace space, const Query *query, const Boxes *boxes, Reals inset)
{
    Reals gaps[DIMS];
    Reals widest = splat(0);
    FOR_AXES (k) {
        const Reals low = boxes->low[k] + inset;
        const Reals high = boxes->high[k] - inset;
        gaps[k] = IS_PERIODIC_ON(space, k)
                      ? periodic_gap(space, k, low, high, query->low[k], query->high[k])
                      : greater(low - splat(query->high[k]), splat(query->low[k]) - high);
        gaps[k] = greater(gaps[k], splat(0));
        widest = greater(gaps[k], widest);
    }
    if (!space) return at_least_tiny(sum_of_squares(gaps));
    const Reals squares = space->is_skewed ? widest * widest : sum_of_squares(gaps);
    return at_least_tiny(squares * (1 - 0x1p-18F));
}

typedef struct {
    Mask overlapping; /* For a sphere or a box. */
    Reals squares;    /* Of the distance between centres. */
} Meeting;

FUNCTION Reals gap_between(Reals point, Reals low, Reals high)
{
    return greater(greater(low - point, point - high), splat(0));
}

/* With the entities moved by `offset`, unless that is NULL. */
FUNCTION Meeting meet_at(uint32_t kind, const Query *query, const Shapes *shapes,
                         const Reals *separation, const Reals *offset)
{
    Reals apart[DIMS];
    Reals gaps[DIMS];
    Mask touching = ALL_LANES;
    FOR_AXES (axis) {
        const Reals low = offset ? shapes->at[axis] + offset[axis] : shapes->at[axis];
        const Reals own_low = splat(query->at[axis]);
        const Reals own_high = splat(query->at[DIMS + axis]);
        apart[axis] = offset ? separation[axis] - offset[axis] : separation[axis];
        if (BOXES) {
            const Reals corner = shapes->at[MAX_CORNER(axis)];
            const Reals high = offset ? corner + offset[axis] : corner;
            gaps[axis] = gap_between(own_low, low, high);
            touching &= at_most(own_low, high) & at_most(low, own_high);
        } else {
            gaps[axis] = gap_between(low, own_low, own_high);
        }
    }
    const Reals squares = sum_of_squares(apart);
    const Reals own_radius = splat(query->at[RADIUS]);
    if (!BOXES || kind != QUERY_BOX) {
        const bool is_mixed = BOXES || kind == QUERY_BOX;
        const Reals reach = BOXES      ? own_radius
                            : is_mixed ? shapes->at[RADIUS]
                                       : own_radius + shapes->at[RADIUS];
        touching = at_most(is_mixed ? sum_of_squares(gaps) : squares, reach * reach);
    }
    return (Meeting){touching, at_least_tiny(lesser(squares, splat(INFINITY)))};
}

FUNCTION void separate_from(uint32_t kind, const Query *query, const Shapes *shapes,
                            Reals *separation)
{
    FOR_AXES (axis) {
        const Real centre =
            kind == QUERY_BOX ? (query->at[axis] + query->at[DIMS + axis]) * 0.5F : query->at[axis];
        separation[axis] = splat(centre) - centre_of(shapes, axis);
    }
}

/* As `rounded`, at any magnitude: a query may be anywhere. */
FUNCTION Reals whole(Reals values)
{
    const Reals small =
        choose_reals(at_most(magnitude(values), splat(ALL_WHOLE)), splat(ALL_WHOLE), splat(0));
    const Reals bias = choose_reals(at_most(splat(0), values), small, -small);
    return (values + bias) - bias;
}

/* As `nearest_image`, at any magnitude. */
FUNCTION Image image_near(InSpace space, const Reals *separation)
{
    Reals tame[DIMS];
    FOR_AXES (axis) tame[axis] = tamed(separation[axis]);
    Image image;
    FOR_AXES (k) image.periods[k] = whole(along(space, space->duals[k], k, tame));
    place_image(space, &image);
    return image;
}

/* Whether some shape spans half a width, which only a reduced cell allows. */
FUNCTION bool any_is_wide(InSpace space, const Shapes *shapes)
{
    Mask wide = 0;
    FOR_AXES (k) {
        if (space->is_reduced && has_axis(space->periodic, k))
            wide |= at_most(splat(0.5F * space->widths[k]), reach_along(space, shapes, k));
    }
    return wide != 0;
}

/* In a skewed cell, an image next to the rule's is at least half a width away, less rounding. True
 * if that could be near enough to overlap, or to be the least distance and within `worst`. */
FUNCTION bool needs_neighbours(uint32_t kind, InSpace space, const Query *query,
                               const Shapes *shapes, Real worst, Reals squares)
{
    const Reals near = splat(space->near_squared);
    const Reals rounding = slack_of(space, shapes) * (1 / FINE_ROUNDING);
    return query->is_wide ||
           (kind != QUERY_NEAREST && (space->reach_is_max || any_is_wide(space, shapes))) ||
           at_most(near, rounding * rounding) ||
           (worst > space->near_squared && at_most(squares, near) != ALL_LANES);
}

OUTLINED void meet_in_space(uint32_t kind, InSpace space, const Query *query, const Shapes *shapes,
                            Real worst, Meeting *meeting)
{
    Reals separation[DIMS];
    separate_from(kind, query, shapes, separation);
    const Image image = image_near(space, separation);
    *meeting = meet_at(kind, query, shapes, separation, image.offset);
    if (!space->is_skewed || !needs_neighbours(kind, space, query, shapes, worst, meeting->squares))
        return;
    for (int neighbour = 0; neighbour < (DIMS == 3 ? 27 : 9); neighbour++) {
        const int steps[3] = {neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
        Image next;
        FOR_AXES (k) next.periods[k] = image.periods[k] + splat((Real)steps[k]);
        place_image(space, &next);
        const Meeting other = meet_at(kind, query, shapes, separation, next.offset);
        meeting->overlapping |= other.overlapping;
        meeting->squares = lesser(other.squares, meeting->squares);
    }
}

/* Squares above `worst` may come out too large. */
FUNCTION Meeting meet(uint32_t kind, InSpace space, const Query *query, const Shapes *shapes,
                      Real worst)
{
    if (space && space->periodic) {
        const Shapes copy = *shapes;
        Meeting meeting;
        meet_in_space(kind, space, query, &copy, worst, &meeting);
        return meeting;
    }
    Reals separation[DIMS];
    separate_from(kind, query, shapes, separation);
    return meet_at(kind, query, shapes, separation, 0);
}

#endif
