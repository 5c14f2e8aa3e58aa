/* Adding the Verlet skin to the shapes from which a set with a margin builds its index. */
#ifndef NPR_SKIN_H
#define NPR_SKIN_H

#include "../geometry/by_row.h"
#include "displacement.h"

/* Two shapes that each move by half the margin close a gap of the whole. */
FUNCTION Shapes with_skin(InSpace space, Shapes shape, float margin)
{
    const Real skin = 0.5F * margin + 3 * slack_in(space, &shape);
    if (BOXES) {
        FOR_AXES (axis) {
            shape.at[axis] = canonical(shape.at[axis] - skin, axis);
            shape.at[MAX_CORNER(axis)] = canonical(shape.at[MAX_CORNER(axis)] + skin, axis);
        }
    } else {
        const Real radius = shape.at[RADIUS] + skin + (reach_is_max(space) ? 0.5F * margin : 0);
        shape.at[RADIUS] = radius * (1 + 3 * RADIUS_ROUNDING);
    }
    return shape;
}

FUNCTION void copy_shapes(InSpace space, const Input *input, uint32_t count, GLOBAL Real *by_row)
{
    const Range share = own_share(count);
    FOR_MEMBERS (row, share) {
        Shapes shape = read_row(input, row);
        make_canonical(&shape, is_valid(space, &shape));
        put_shape(by_row, row, &shape);
    }
}

/* As check_skins, but all by row, so that nothing is gathered. `outer` has the skins. */
FUNCTION void check_skins_by_row(GLOBAL Plan *plan, InSpace space, const Input *input,
                                 uint32_t count, GLOBAL const Real *outer, GLOBAL Real *by_row,
                                 float margin)
{
    const Range share = own_share(count);
    const bool were_all_valid = plan->valid_count == count;
    bool serves = true;
    FOR_MEMBERS (row, share) {
        Shapes shape = read_row(input, row);
        const Shapes skin = shape_at(outer, row);
        const Mask valid = is_valid(space, &shape);
        make_canonical(&shape, valid);
        put_shape(by_row, row, &shape);
        serves &= valid ? is_inside(space, &shape, &skin, margin) &&
                              (were_all_valid || is_valid(space, &skin))
                        : !is_valid(space, &skin) && has_same_fault(plan, &shape, row, 1);
    }
    if (!serves) compare_and_swap(&plan->is_outgrown, false, true);
}

/* The index's pairs have passed the filters, so it serves only while those stay the same. */
FUNCTION void check_tags(GLOBAL Plan *plan, const Input *labels, uint32_t count,
                         GLOBAL const Tag *tags)
{
    const Range share = own_share(tags ? count : 0);
    bool same = true;
    FOR_MEMBERS (row, share) {
        const Tag tag = tag_from(labels, row);
        same &= tag.category == tags[row].category && tag.mask == tags[row].mask &&
                tag.group == tags[row].group;
    }
    if (!same) compare_and_swap(&plan->is_outgrown, false, true);
}

/* A kept list is oriented by ids, and a history knows its contacts by them. */
FUNCTION void check_ids(GLOBAL Plan *plan, const Input *labels, uint32_t count,
                        GLOBAL const uint64_t *ids)
{
    const Range share = own_share(ids ? count : 0);
    bool same = true;
    FOR_MEMBERS (row, share) same &= id_from(labels, row) == ids[row];
    if (!same) compare_and_swap(&plan->is_outgrown, false, true);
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

/* Invalid shapes stay as they are, for the index to report. It notes in the plan if a valid one has
 * no room for a skin, as when it would reach half a period. */
FUNCTION void add_skins(GLOBAL Plan *plan, GLOBAL const Real *current, uint32_t count,
                        GLOBAL Real *outer, float margin)
{
    const InSpace space = space_of(plan);
    const Range share = own_share(count);
    bool all_fit = true;
    FOR_MEMBERS (row, share) {
        Shapes shape = shape_at(current, row);
        if (is_valid(space, &shape)) {
            const Shapes larger = with_skin(space, shape, margin);
            all_fit &= is_valid(space, &larger) && is_within_reach(space, &larger) &&
                       is_inside(space, &shape, &larger, margin);
            shape = larger;
        }
        put_shape(outer, row, &shape);
    }
    if (!all_fit) compare_and_swap(&plan->skin_is_too_wide, false, true);
}

/* Run by one work-item, before the candidates are filtered. `scanned` is from finding them. The
 * plan of a set without a skin is NULL. */
FUNCTION void open_filtering(GLOBAL const Plan *first, GLOBAL const Plan *second,
                             GLOBAL const Counters *scanned, GLOBAL Counters *counters)
{
    *counters = *scanned;
    counters->candidates = scanned->pairs;
    counters->scan_tests = scanned->tests;
    counters->pairs = counters->tests = (WideCount){0, 0};
    counters->written = 0;
    counters->is_outgrown[0] = first && first->is_outgrown;
    counters->is_outgrown[1] = second && second->is_outgrown;
    counters->skin_is_too_wide =
        (first && first->skin_is_too_wide) || (second && second->skin_is_too_wide);
    if (counters->is_outgrown[0] | counters->is_outgrown[1] | counters->skin_is_too_wide)
        counters->status = STATUS_CAPACITY;
    counters->candidates_tested = counters->status == STATUS_OK ? scanned->written : 0;
}

#endif
