/* The spatial hash, from coordinates to keys, and the stencil: the cells in which an entity's
 * partners can be.
 *
 * Why no pair is missed: a stencil runs from the cell of the lowest anchor that could overlap to
 * the cell of the highest, and every step from a coordinate to its cell is monotonic, rounding
 * included. So no error has to be bounded, however far from the origin.
 *
 * Why none is found twice: no two cells of a stencil share a key. A stencil too large to promise
 * that becomes the whole level. */
#ifndef NPR_STENCIL_H
#define NPR_STENCIL_H

#include "../geometry/bounds.h"
#include "../geometry/tags.h"

/* The rule can pair spheres that are slightly apart, and a box's side is rounded. */
#define INFLATION (1.0F + 0x1p-20F)
#define SQUARES_INFLATION (1.0F + 0x1p-18F) /* The same, for a rounded sum of squares. */
#define LEAST_SIDE 0x1p-120F

/* The sum rounds to a whole number and leaves it in the low bits. Farther out, every Real is a cell
 * of its own, up to infinity. Cells are numbered modulo 2^32. */
FUNCTION Uints cell_of(Reals coordinate, float cells_per_unit)
{
    Reals scaled = coordinate * splat(cells_per_unit);
    Uints cells = low_words(as_bits(magnitude(scaled) + ALL_WHOLE) - real_bits(ALL_WHOLE));
    Uints negative = low_words(as_bits(scaled) >> SIGN_SHIFT);
    return (cells ^ (0U - negative)) + negative;
}

/* Counted from the level's first key. `shift` is from group_shifts, here and below. */
FUNCTION Uints key_in_level(GLOBAL const Level *level, const Shapes *shapes, Uints shift)
{
    Uints key = shift;
    FOR_AXES (axis) {
        key += cell_of(shapes->at[axis], level->cells_per_unit[axis]) *
               (axis ? level->stride[axis] : 1);
    }
    return key & level->key_mask;
}

/* The keys of the input's shapes from `row` on. */
FUNCTION Uints cell_keys(GLOBAL Plan *plan, Shapes shapes, uint32_t row, Uints shift)
{
    const InSpace space = space_of(plan);
    Mask waiting = admit_shapes(plan, &shapes, row);
    shapes = proxies_of(space, shapes);
    Reals size = size_of(&shapes);
    Uints keys = splat_uint(plan->key_count);
    /* The last level takes every size. The bound is for llvmpipe, whose idle lanes loop too. */
    for (uint32_t k = 0; waiting && k < MAX_LEVELS; k++) {
        GLOBAL const Level *level = &plan->levels[k];
        Mask here = waiting & at_most(size, splat(level->ceiling));
        if (here) keys = choose(here, level->first_key + key_in_level(level, &shapes, shift), keys);
        waiting &= ~here;
    }
    return keys;
}

/* A block of cells. Each of its lines in x is span[0] + 1 consecutive keys, modulo the table. */
typedef struct {
    Uints corner;  /* The lowest cell's key, before the level's mask. */
    Uints span[3]; /* Cells, less one. */
    Mask open;     /* Lanes whose shape reaches the level's bounds at all. */
} Stencil;

/* Where on one axis the anchors of a shape's partners can be. It may end before it begins. */
typedef struct {
    Reals low, high;
} Interval;

FUNCTION Interval interval_of(const Bounds *bounds, const Shapes *shapes, int axis)
{
    Reals reach = BOXES ? splat(bounds->extent[axis] * INFLATION + LEAST_SIDE)
                        : (shapes->at[RADIUS] + splat(bounds->extent[axis])) * INFLATION;
    Reals highest = BOXES ? shapes->at[MAX_CORNER(axis)] : shapes->at[axis] + reach;
    return (Interval){greater(shapes->at[axis] - reach, splat(bounds->low[axis])),
                      lesser(highest, splat(bounds->high[axis]))};
}

FUNCTION Stencil stencil_over(GLOBAL const Level *level, const Interval *intervals, Uints shift)
{
    Stencil stencil = {shift, {splat_uint(0), splat_uint(0), splat_uint(0)}, ALL_LANES};
    Mask too_large = 0;
    FOR_AXES (axis) {
        const Interval reached = intervals[axis];
        const float per_unit = level->cells_per_unit[axis];
        Uints first = cell_of(reached.low, per_unit);
        stencil.open &= at_most(reached.low, reached.high);
        stencil.corner += first * (axis ? level->stride[axis] : 1);
        stencil.span[axis] = cell_of(reached.high, per_unit) - first;
        too_large |= at_most_uint(splat_uint(level->distinct[axis]), stencil.span[axis]);
        if (FLOAT64) /* So many cells that their numbers could wrap. */
            too_large |= at_most(splat(0x1p30F), (reached.high - reached.low) * splat(per_unit));
    }
    if (too_large & stencil.open) {
        stencil.corner = choose(too_large, splat_uint(0), stencil.corner);
        FOR_AXES (axis) {
            stencil.span[axis] =
                choose(too_large, splat_uint(axis ? 0 : level->key_mask), stencil.span[axis]);
        }
    }
    return stencil;
}

FUNCTION Stencil stencil_of(GLOBAL const Level *level, const Bounds *bounds, const Shapes *shapes,
                            Uints shift)
{
    Interval intervals[DIMS];
    FOR_AXES (axis) intervals[axis] = interval_of(bounds, shapes, axis);
    return stencil_over(level, intervals, shift);
}

/* The first key of a stencil's line, counted from the level's first. */
FUNCTION Uints line_key(GLOBAL const Level *level, const Stencil *stencil, uint32_t y, uint32_t z)
{
    return (stencil->corner + (y * level->stride[1] + z * level->stride[2])) & level->key_mask;
}

FUNCTION Range level_range(GLOBAL const Level *level, GLOBAL const uint32_t *cell_starts)
{
    return (Range){cell_starts[level->first_key],
                   cell_starts[level->first_key + level->key_mask + 1]};
}

/* The part of a level that lies in `within`. It may end before it begins. */
FUNCTION Range level_part(GLOBAL const Level *level, GLOBAL const uint32_t *cell_starts,
                          Range within)
{
    Range whole = level_range(level, cell_starts);
    return (Range){max_uint(whole.begin, within.begin), min_uint(whole.end, within.end)};
}

#endif
