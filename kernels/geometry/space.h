/* Periodic cells and the minimum image. A space is the periods and the kind of reach (the cutoff).
 * NULL is the plain one: open, with a reach of ra + rb. An OpenCL program is built for plain spaces
 * or for the others. */
#ifndef NPR_SPACE_H
#define NPR_SPACE_H

#include "../platform/lanes.h"
#include "../records.h"

#ifndef ANY_SPACE
#define ANY_SPACE 1
#endif

#define FOR_AXES(axis) UNROLLED for (int(axis) = 0; (axis) < DIMS; (axis)++)

typedef SPACE_OF(Real) Space;
typedef GLOBAL const Space *InSpace;

FUNCTION InSpace space_of(GLOBAL const Plan *plan)
{
    InSpace space = (InSpace)&plan->space;
    return ANY_SPACE && (space->periodic | space->reach_is_max) ? space : 0;
}

FUNCTION bool has_axis(uint32_t axes, int axis)
{
    return axes >> axis & 1;
}

#define TAME_LIMIT FOR_PRECISION(0x1p84F, 0x1p900)

/* Clamps, so that a product with zero is never NaN, and a sum of products never overflows. */
FUNCTION Reals tamed(Reals values)
{
    return greater(lesser(values, splat(TAME_LIMIT)), splat(-TAME_LIMIT));
}

/* To the nearest whole number, and to the even one at a tie. Magnitudes are under 2^22. */
FUNCTION Reals rounded(Reals values)
{
    return (values + 1.5F * ALL_WHOLE) - 1.5F * ALL_WHOLE;
}

FUNCTION Reals dot_with(GLOBAL const Real *row, const Reals *vector)
{
    Reals sum = vector[0] * splat(row[0]) + vector[1] * splat(row[1]);
    return DIMS == 3 ? sum + vector[DIMS - 1] * splat(row[2]) : sum;
}

/* The product of a vector with row k of one of the space's matrices. */
FUNCTION Reals along(InSpace space, GLOBAL const Real *row, int k, const Reals *vector)
{
    return space->is_skewed ? dot_with(row, vector) : vector[k] * splat(row[k]);
}

/* An image of the cell: its number on each edge, and where that puts it. */
typedef struct {
    Reals periods[DIMS], offset[DIMS];
} Image;

FUNCTION void place_image(InSpace space, Image *image)
{
    FOR_AXES (axis)
        image->offset[axis] = along(space, space->edges_by_axis[axis], axis, image->periods);
}

/* The minimum image. For boxes, `separation` must have been clamped by `tamed`. */
FUNCTION Image nearest_image(InSpace space, const Reals *separation)
{
    Image image;
    FOR_AXES (k) image.periods[k] = rounded(along(space, space->duals[k], k, separation));
    place_image(space, &image);
    return image;
}

#endif
