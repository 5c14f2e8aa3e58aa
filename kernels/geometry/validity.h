/* What a valid shape is. All of this is of shapes as the caller gave them. */
#ifndef NPR_VALIDITY_H
#define NPR_VALIDITY_H

#include "rule.h"

#define MAX_RADIUS 0x1p62F
#define MAX_PERIODS 0x1p20F

FUNCTION Mask counts_as_zero(Reals values)
{
    return ~at_most(splat(LEAST_NORMAL), magnitude(values)) & at_most(values, splat(INFINITY));
}

FUNCTION Mask has_finite_anchor(const Shapes *shapes)
{
    Mask finite = ALL_LANES;
    FOR_AXES (axis) finite &= at_most(magnitude(shapes->at[axis]), splat(LARGEST_FINITE));
    return finite;
}

FUNCTION Mask is_well_formed(const Shapes *shapes)
{
    if (BOXES) {
        Mask valid = ALL_LANES;
        FOR_AXES (axis) {
            Reals low = shapes->at[axis];
            Reals high = shapes->at[MAX_CORNER(axis)];
            valid &= at_most(low, high) | (counts_as_zero(low) & counts_as_zero(high));
        }
        return valid;
    }
    Reals radius = shapes->at[RADIUS];
    return has_finite_anchor(shapes) & at_most(radius, splat(MAX_RADIUS)) &
           ~at_most(radius, splat(-LEAST_NORMAL));
}

OUTLINED Mask is_within_periods(InSpace space, Shapes shapes)
{
    Mask within = ALL_LANES;
    UNROLLED for (int corner = 0; corner <= BOXES * DIMS; corner += DIMS)
    {
        Reals point[DIMS];
        FOR_AXES (axis) point[axis] = BOXES ? tamed(shapes.at[corner + axis]) : shapes.at[axis];
        FOR_AXES (k) {
            Reals periods = space->is_reduced ? dot_with(space->given_duals[k], point)
                                              : along(space, space->duals[k], k, point);
            within &= at_most(magnitude(periods), splat(MAX_PERIODS));
        }
    }
    return within;
}

FUNCTION Mask is_valid(InSpace space, const Shapes *shapes)
{
    return is_well_formed(shapes) & (space ? is_within_periods(space, *shapes) : ALL_LANES);
}

/* Why the invalid shape in a lane is so. */
FUNCTION uint32_t fault_of(const Shapes *shapes, uint32_t lane)
{
    Mask numbers = ALL_LANES;
    FOR_COMPONENTS (c) numbers &= at_most(shapes->at[c], splat(INFINITY));
    if (!(numbers >> lane & 1)) return FAULT_NAN;
    Mask misplaced = is_well_formed(shapes) | (BOXES ? 0 : ~has_finite_anchor(shapes));
    return misplaced >> lane & 1 ? FAULT_CENTRE : FAULT_SIZE;
}

/* How far along normal k a valid shape reaches one like itself. It must be under half the width,
 * or two images could be in reach at once. */
FUNCTION Reals reach_along(InSpace space, const Shapes *shapes, int k)
{
    if (!BOXES) {
        Reals radius = greater(shapes->at[RADIUS], splat(MIN_RADIUS));
        return reach_of(space->reach_is_max, radius, radius);
    }
    Reals extent = splat(0);
    FOR_AXES (axis) {
        Reals side = tamed(shapes->at[MAX_CORNER(axis)] - shapes->at[axis]);
        extent += magnitude(side * space->normals[k][axis]);
    }
    return extent;
}

/* Notes the shapes in `lanes` that reach too far. The first lane has `row`. */
FUNCTION void check_reach(GLOBAL Overreach *overreach, InSpace space, const Shapes *shapes,
                          Mask lanes, uint32_t row)
{
    FOR_AXES (k) {
        if (!has_axis(space->periodic, k)) continue;
        Reals reach = reach_along(space, shapes, k);
        Mask too_far = lanes & at_most(splat(0.5F * space->widths[k]), reach);
        if (!too_far) continue;
        float longest = (float)-least_lane(choose_reals(too_far, -reach, splat(0)));
        fetch_min(&overreach->row, row + lowest_bit(too_far));
        fetch_min(&overreach->inverted_reach[k], ~float_bits(longest));
    }
}

FUNCTION Mask holes_among(const Shapes *shapes)
{
    const RealBits hole = FOR_PRECISION(HOLE_BITS_32, HOLE_BITS_64);
    const Bits others = (as_bits(shapes->at[0]) ^ hole) | (as_bits(shapes->at[1]) ^ hole);
    return at_most_uint(low_words(others | others >> (FLOAT64 * 32)), splat_uint(0));
}

/* The valid ones of the input's shapes from `row` on. Notes the first invalid one in the plan. */
FUNCTION Mask admit_shapes(GLOBAL Plan *plan, const Shapes *shapes, uint32_t row)
{
    const InSpace space = space_of(plan);
    const Mask valid = is_valid(space, shapes);
    const Mask faulty = valid == ALL_LANES ? 0 : ALL_LANES & ~(valid | holes_among(shapes));
    if (faulty) {
        uint32_t lane = lowest_bit(faulty);
        fetch_min(&plan->first_fault, (row + lane) << 2 | fault_of(shapes, lane));
    }
    if (space && !space->is_reduced) check_reach(&plan->overreach, space, shapes, valid, row);
    return valid;
}

#endif
