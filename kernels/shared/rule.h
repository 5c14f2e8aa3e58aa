/* The overlap rule, for the C path and for every kernel: what a valid shape is, and when two
 * overlap. Everything else only has to be conservative; this decides. */
#ifndef NPR_RULE_H
#define NPR_RULE_H

#include "lanes.h"
#include "records.h"

/* A sphere is its centre, then its radius. A box is its min corner, then its max corner. In both,
 * the first DIMS components are the anchor: the point that decides its cell. */
#define COMPONENTS (BOXES ? 2 * DIMS : DIMS + 1)
#define RADIUS DIMS
#define MAX_CORNER(axis) (BOXES * DIMS + (axis))

#define FOR_AXES(axis) UNROLLED for (int(axis) = 0; (axis) < DIMS; (axis)++)
#define FOR_COMPONENTS(c) UNROLLED for (int(c) = 0; (c) < COMPONENTS; (c)++)

#define MIN_RADIUS 0x1p-39F
#define MAX_RADIUS 0x1p62F

typedef struct {
    Floats at[COMPONENTS];
} Shapes;

/* The value that the rule sees for a component of a valid shape. It makes the result the same
 * whether or not subnormals are flushed. A centre needs nothing: beside the least reach, a
 * subnormal is lost in rounding either way. */
FUNCTION float canonical(float value, int component)
{
    if (BOXES) return float_bits(value) & 0x7F800000U ? value : 0.0F;
    return component == RADIUS ? max_float(value, MIN_RADIUS) : value;
}

/* Both shapes are canonical. */
FUNCTION Mask overlap(const Shapes *a, const Shapes *b)
{
    if (BOXES) {
        Mask touching = ALL_LANES;
        FOR_AXES (axis) {
            touching &= at_most(a->at[axis], b->at[MAX_CORNER(axis)]) &
                        at_most(b->at[axis], a->at[MAX_CORNER(axis)]);
        }
        return touching;
    }
    Floats dx = a->at[0] - b->at[0];
    Floats dy = a->at[1] - b->at[1];
    Floats squares = dx * dx + dy * dy;
    if (DIMS == 3) {
        Floats dz = a->at[2] - b->at[2];
        squares += dz * dz;
    }
    Floats reach = a->at[RADIUS] + b->at[RADIUS];
    return at_most(squares, reach * reach);
}

FUNCTION Mask counts_as_zero(Floats values)
{
    return at_most_uint(as_uints(magnitude(values)), splat_uint(0x007FFFFFU));
}

FUNCTION Mask has_finite_anchor(const Shapes *shapes)
{
    Mask finite = ALL_LANES;
    FOR_AXES (axis) finite &= at_most(magnitude(shapes->at[axis]), splat(FLT_MAX));
    return finite;
}

/* Of shapes as the caller gave them. */
FUNCTION Mask is_valid(const Shapes *shapes)
{
    if (BOXES) {
        Mask valid = ALL_LANES;
        FOR_AXES (axis) {
            Floats low = shapes->at[axis];
            Floats high = shapes->at[MAX_CORNER(axis)];
            valid &= at_most(low, high) | (counts_as_zero(low) & counts_as_zero(high));
        }
        return valid;
    }
    Floats radius = shapes->at[RADIUS];
    return has_finite_anchor(shapes) & at_most(radius, splat(MAX_RADIUS)) &
           ~at_most(radius, splat(-FLT_MIN));
}

/* Why the invalid shape in a lane is so. */
FUNCTION uint32_t fault_of(const Shapes *shapes, uint32_t lane)
{
    Mask numbers = ALL_LANES;
    FOR_COMPONENTS (c) numbers &= at_most(shapes->at[c], splat(INFINITY));
    if (!(numbers >> lane & 1)) return FAULT_NAN;
    return BOXES || has_finite_anchor(shapes) >> lane & 1 ? FAULT_SIZE : FAULT_CENTRE;
}

#endif
