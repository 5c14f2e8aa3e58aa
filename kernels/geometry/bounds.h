/* The bounds of some proxies: the box around their anchors, and their largest extents.
 *
 * They are stored as nine minima (low, -high and -extent, each coded so that integers order as
 * the floats do), so one atomic minimum merges any of them. */
#ifndef NPR_BOUNDS_H
#define NPR_BOUNDS_H

#include "../platform/group.h"
#include "shapes.h"

#define BOUND_WORDS 9
#define EXTENTS (BOXES ? DIMS : 1)
#define FOR_BOUNDS(k) UNROLLED for (int(k) = 0; (k) < 2 * DIMS + EXTENTS; (k)++)

typedef struct {
    float low[3], high[3], extent[3];
} Bounds;

FUNCTION uint32_t ordered_code(float value)
{
    uint32_t bits = float_bits(value);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

FUNCTION float ordered_value(uint32_t code)
{
    return bits_float(code >> 31 ? code & 0x7FFFFFFFU : ~code);
}

FUNCTION Bounds decode_bounds(const uint32_t *words)
{
    Bounds bounds;
    FOR_AXES (axis) {
        bounds.low[axis] = ordered_value(words[axis]);
        bounds.high[axis] = -ordered_value(words[DIMS + axis]);
        bounds.extent[axis] = -ordered_value(words[2 * DIMS + axis % EXTENTS]);
    }
    return bounds;
}

FUNCTION Bounds bounds_of(GLOBAL const Level *level)
{
    uint32_t words[BOUND_WORDS];
    FOR_BOUNDS (k) words[k] = level->bounds[k];
    return decode_bounds(words);
}

/* Bounds in the making, in the order of the stored words. */
typedef struct {
    Reals least[2 * DIMS + EXTENTS];
} Measure;

FUNCTION Measure empty_measure(void)
{
    Measure measure;
    FOR_BOUNDS (k) measure.least[k] = splat(INFINITY);
    return measure;
}

/* Takes in one anchor and its extents from each lane in `mask`. */
FUNCTION void measure_lanes(Measure *measure, const Reals *anchor, const Reals *extent, Mask mask)
{
    FOR_BOUNDS (k) {
        Reals value = k < DIMS       ? anchor[k]
                      : k < 2 * DIMS ? -anchor[k - DIMS]
                                     : -extent[k - 2 * DIMS];
        if (mask != ALL_LANES) value = choose_reals(mask, value, splat(INFINITY));
        measure->least[k] = lesser(value, measure->least[k]);
    }
}

/* Gives every member the words for all that the group measured. */
FUNCTION void merge_measures(LOCAL uint32_t *scratch, const Measure *measure, uint32_t *words)
{
    FOR_BOUNDS (k) words[k] = ordered_code(float_below(least_lane(measure->least[k])));
    group_min(scratch, words, 2 * DIMS + EXTENTS);
}

FUNCTION void measure_shapes(Measure *measure, const Shapes *shapes, Mask mask)
{
    Reals extent[DIMS];
    FOR_AXES (axis) extent[axis] = extent_of(shapes, axis);
    measure_lanes(measure, shapes->at, extent, mask);
}

/* Widens a level's bounds to hold all that the group measured. */
FUNCTION void widen_bounds(LOCAL uint32_t *scratch, GLOBAL Level *level, const Measure *measure)
{
    uint32_t words[BOUND_WORDS];
    merge_measures(scratch, measure, words);
    FOR_BOUNDS (k) {
        if (member() == 0) fetch_min(&level->bounds[k], words[k]);
    }
}

#endif
