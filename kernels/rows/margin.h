/* A set with a margin indexes padded copies of its shapes. While every shape stays inside its
 * padded one, every pair is also a pair of that index, so a search can keep those and sift them.
 *
 * "Inside" leaves room for all that the rule rounds, in both frames. */
#ifndef NPR_MARGIN_H
#define NPR_MARGIN_H

#include "by_row.h"

#define RADIUS_ROUNDING 0x1p-17F

FUNCTION Real slack_in(InSpace space, const Shapes *shape)
{
    return space ? slack_of(space, shape) : 0;
}

/* Two shapes that each move by half the margin close a gap of the whole. Under max(ra, rb), the
 * larger one's radius must cover both moves. */
FUNCTION Shapes padded(InSpace space, Shapes shape, float margin)
{
    const Real padding = 0.5F * margin + 3 * slack_in(space, &shape);
    if (BOXES) {
        FOR_AXES (axis) {
            shape.at[axis] = canonical(shape.at[axis] - padding, axis);
            shape.at[MAX_CORNER(axis)] = canonical(shape.at[MAX_CORNER(axis)] + padding, axis);
        }
    } else {
        const Real radius = shape.at[RADIUS] + padding + (reach_is_max(space) ? 0.5F * margin : 0);
        shape.at[RADIUS] = radius * (1 + 3 * RADIUS_ROUNDING);
    }
    return shape;
}

/* Both are valid. A shape that has been wrapped into the cell has not moved. */
FUNCTION bool is_inside(InSpace space, const Shapes *shape, const Shapes *outer, float margin)
{
    Real offset[DIMS] = {0};
    if (space) {
        const Image image = image_between(space, shape, outer);
        FOR_AXES (axis) offset[axis] = image.offset[axis];
    }
    const Real slack = slack_in(space, shape) + slack_in(space, outer);
    if (BOXES) {
        bool inside = true;
        FOR_AXES (axis) {
            inside &= outer->at[axis] <= shape->at[axis] - offset[axis] - slack;
            inside &=
                shape->at[MAX_CORNER(axis)] - offset[axis] + slack <= outer->at[MAX_CORNER(axis)];
        }
        return inside;
    }
    Real move[DIMS];
    FOR_AXES (axis) move[axis] = shape->at[axis] - outer->at[axis] - offset[axis];
    Real room =
        outer->at[RADIUS] * (1 - RADIUS_ROUNDING) - shape->at[RADIUS] * (1 + RADIUS_ROUNDING);
    if (reach_is_max(space)) room = lesser(room - 0.5F * margin, 0.5F * margin);
    room -= slack;
    return room > 0 && sum_of_squares(move) <= room * room;
}

FUNCTION bool has_same_bits(const Shapes *a, const Shapes *b)
{
    bool same = true;
    FOR_COMPONENTS (c) same &= real_bits(a->at[c]) == real_bits(b->at[c]);
    return same;
}

/* Copies this group's share of the input to `current`. Unless `outer` is NULL, it notes in the plan
 * if the index of those padded shapes no longer serves. */
FUNCTION void track_shapes(GLOBAL Plan *plan, const Input *input, uint32_t count,
                           GLOBAL Real *current, GLOBAL const Real *outer, float margin)
{
    const InSpace space = space_of(plan);
    const bool all_were_valid = outer && plan->first_fault == NO_FAULT;
    const Range share = own_share(count);
    bool serves = true;
    FOR_MEMBERS (row, share) {
        Shapes shape = read_row(input, row);
        const bool valid = is_valid(space, &shape);
        FOR_COMPONENTS (c) shape.at[c] = valid ? canonical(shape.at[c], c) : shape.at[c];
        put_shape(current, row, &shape);
        if (!outer) continue;
        const Shapes former = shape_at(outer, row);
        serves &= valid ? (all_were_valid || is_valid(space, &former)) &&
                              is_inside(space, &shape, &former, margin)
                        : has_same_bits(&shape, &former);
    }
    if (!serves) shared_replace(&plan->is_outgrown, false, true);
}

/* The index's pairs have passed the filters, so it serves only while those stay the same. */
FUNCTION void track_tags(GLOBAL Plan *plan, const Input *labels, uint32_t count,
                         GLOBAL const Tag *tags)
{
    const Range share = own_share(tags ? count : 0);
    bool same = true;
    FOR_MEMBERS (row, share) {
        const Tag tag = tag_from(labels, row);
        same &= tag.category == tags[row].category && tag.mask == tags[row].mask &&
                tag.group == tags[row].group;
    }
    if (!same) shared_replace(&plan->is_outgrown, false, true);
}

FUNCTION bool is_within_reach(InSpace space, const Shapes *shape)
{
    bool within = true;
    FOR_AXES (k) {
        if (space && has_axis(space->periodic, k))
            within &= reach_along(space, shape, k) < 0.5F * space->widths[k];
    }
    return within;
}

/* Invalid shapes stay as they are, for the index to report. It notes in the plan if a valid one
 * cannot be padded, as when it would reach half a period. */
FUNCTION void pad_shapes(GLOBAL Plan *plan, GLOBAL const Real *current, uint32_t count,
                         GLOBAL Real *outer, float margin)
{
    const InSpace space = space_of(plan);
    const Range share = own_share(count);
    bool all_fit = true;
    FOR_MEMBERS (row, share) {
        Shapes shape = shape_at(current, row);
        if (is_valid(space, &shape)) {
            const Shapes larger = padded(space, shape, margin);
            all_fit &= is_valid(space, &larger) && is_within_reach(space, &larger) &&
                       is_inside(space, &shape, &larger, margin);
            shape = larger;
        }
        put_shape(outer, row, &shape);
    }
    if (!all_fit) shared_replace(&plan->lacks_room, false, true);
}

#endif
