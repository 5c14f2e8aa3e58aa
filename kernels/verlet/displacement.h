/* A Verlet list's displacement check. The index holds the shapes with a skin around each. While
 * every shape stays inside its skin, every pair is among that index's pairs, the candidates. */
#ifndef NPR_DISPLACEMENT_H
#define NPR_DISPLACEMENT_H

#include "../grid/index_view.h"

#define RADIUS_ROUNDING 0x1p-17F
#define POSITIONS_AHEAD 32 /* Positions. */

FUNCTION Reals slack_in(InSpace space, const Shapes *shapes)
{
    return space ? slack_of(space, shapes) : splat(0);
}

/* The shapes that are inside `outer`, their skins. Both are valid and canonical. It leaves room for
 * all that the rule rounds, in both frames. Wrapping a shape into the cell does not move it.
 *
 * Under max(ra, rb), the larger one's radius must cover the moves of both, so each shape keeps half
 * the margin for its partner, and moves no more than that itself. */
FUNCTION Mask is_inside(InSpace space, const Shapes *shapes, const Shapes *outer, float margin)
{
    Reals offset[DIMS];
    FOR_AXES (axis) offset[axis] = splat(0);
    if (space && are_near(space->near_squared, shapes, outer) != ALL_LANES) {
        const Image image = image_between(space, shapes, outer);
        FOR_AXES (axis) offset[axis] = image.offset[axis];
    }
    const Reals slack = slack_in(space, shapes) + slack_in(space, outer);
    if (BOXES) {
        Mask inside = ALL_LANES;
        FOR_AXES (axis) {
            inside &= at_most(outer->at[axis], shapes->at[axis] - offset[axis] - slack);
            inside &= at_most(shapes->at[MAX_CORNER(axis)] - offset[axis] + slack,
                              outer->at[MAX_CORNER(axis)]);
        }
        return inside;
    }
    Reals move[DIMS];
    FOR_AXES (axis) move[axis] = shapes->at[axis] - outer->at[axis] - offset[axis];
    Reals room =
        outer->at[RADIUS] * (1 - RADIUS_ROUNDING) - shapes->at[RADIUS] * (1 + RADIUS_ROUNDING);
    if (reach_is_max(space)) room = lesser(room - splat(0.5F * margin), splat(0.5F * margin));
    room -= slack;
    return ~at_most(room, splat(0)) & at_most(sum_of_squares(move), room * room);
}

/* Invalid shapes stay as they are. */
FUNCTION void make_canonical(Shapes *shapes, Mask valid)
{
    FOR_COMPONENTS (c) {
        if (BOXES)
            shapes->at[c] =
                choose_reals(valid & counts_as_zero(shapes->at[c]), splat(0), shapes->at[c]);
        if (!BOXES && c == RADIUS)
            shapes->at[c] =
                choose_reals(valid, greater(shapes->at[c], splat(MIN_RADIUS)), shapes->at[c]);
    }
}

/* False if the invalid shape that the index names now has another fault. */
FUNCTION bool has_same_fault(GLOBAL const Plan *plan, const Shapes *shapes, Uints rows,
                             Mask invalid)
{
    const Mask named = invalid & at_most_uint(rows ^ plan->first_fault >> 2, splat_uint(0));
    return !named || fault_of(shapes, lowest_bit(named)) == (plan->first_fault & 3);
}

/* Copies a share of the input to `current`, in the index's order, and notes in the plan if a shape
 * has left its skin, or its validity has changed. */
FUNCTION void check_skins(IndexView index, const Input *input, Range share, Sorted current,
                          float margin)
{
    const InSpace space = space_of(index.plan);
    const uint32_t valid_end = index.plan->valid_count;
    bool serves = true;
    FOR_GROUP_SHARE (position, share.begin, share.end) {
        if (GROUP_SIZE == 1 && position + POSITIONS_AHEAD + LANES <= share.end)
            prefetch_rows(input, rows_at(index, position + POSITIONS_AHEAD));
        FOR_COMPONENTS (c) {
            PREFETCH_IF_ALONE(index.sorted.values + (size_t)c * current.column + position, 512);
            PREFETCH_IF_ALONE(current.values + (size_t)c * current.column + position, 512);
        }
        const Mask lanes = first_lanes(share.end - position);
        const Uints rows = choose(lanes, rows_at(index, position), splat_uint(0));
        Shapes shapes = gather_rows(input, rows);
        const Mask valid = is_valid(space, &shapes);
        make_canonical(&shapes, valid);
        write_sorted(current, position, &shapes);

        const Shapes outer = read_sorted(index.sorted, position);
        const Mask were_valid = position < valid_end ? first_lanes(valid_end - position) : 0;
        const Mask served = (were_valid & valid & is_inside(space, &shapes, &outer, margin)) |
                            (~were_valid & ~valid);
        serves &= !(lanes & ~served) && has_same_fault(index.plan, &shapes, rows, lanes & ~valid);
    }
    if (!serves) compare_and_swap(&index.plan->is_outgrown, false, true);
}

#endif
