/* What a grid is planned from: a random sample of the entities, and how close each is to another.
 *
 * About 3 sqrt(n) entities hold a few dozen pairs that would share a well-sized cell, whatever n
 * is and however they cluster. Comparing them all with each other costs a few operations per entity
 * of the frame. The sample only ever affects speed. */
#ifndef NPR_SAMPLE_H
#define NPR_SAMPLE_H

#include "../geometry/shapes.h"
#include "../platform/group.h"

/* After the anchor's columns. An invalid entity has a size of NaN, and so is in no level. */
#define SAMPLE_SIZE 3
#define SAMPLE_GAP 4

typedef struct {
    GLOBAL Real *values;
    uint32_t count;
} Sample;

FUNCTION GLOBAL Real *sample_at(Sample sample, uint32_t column, uint32_t index)
{
    return sample.values + (size_t)column * sample.count + index;
}

/* Gaps are the bits of floats, so that one atomic minimum serves either precision. */
FUNCTION GLOBAL uint32_t *gap_at(Sample sample, uint32_t index)
{
    return (GLOBAL uint32_t *)sample_at(sample, SAMPLE_GAP, 0) + index;
}

/* Independent draws: evenly spaced rows would never be neighbours in input that is in order. */
FUNCTION void draw_entry(InSpace space, Sample sample, uint32_t index, const Input *input,
                         uint32_t count)
{
    Shapes shape = read_row(input, draw_below(index, count));
    bool valid = is_valid(space, &shape);
    shape = proxies_of(space, shape);
    FOR_AXES (axis)
        *sample_at(sample, (uint32_t)axis, index) = valid ? LANE(shape.at[axis], 0) : INFINITY;
    *sample_at(sample, SAMPLE_SIZE, index) = valid ? (float)LANE(size_of(&shape), 0) : NAN;
    *gap_at(sample, index) = float_bits(INFINITY);
}

/* Lowers the gaps of the LANES entries from `first` to their distance, along the farthest axis,
 * from the entries that are [begin, end) places later. Going half-way round meets each pair once.
 * A distance of zero is left out: it is a repeated draw, or a pair that no grid could separate. */
FUNCTION void measure_gaps(Sample sample, uint32_t first, uint32_t begin, uint32_t end)
{
    Reals anchor[DIMS];
    FOR_AXES (axis) anchor[axis] = load_reals(sample_at(sample, (uint32_t)axis, first));
    /* Distances order as their bits do. One less makes zero wrap round to the farthest. */
    Uints nearest = splat_uint(float_bits(INFINITY) - 1);
    for (uint32_t other = first + LANES / 2 + begin; other < first + LANES / 2 + end; other++) {
        uint32_t index = other < sample.count ? other : other - sample.count;
        Uints distance = splat_uint(0);
        FOR_AXES (axis) {
            Uints apart =
                float_codes(anchor[axis] - splat(*sample_at(sample, (uint32_t)axis, index)));
            distance = greater_uint(apart & 0x7FFFFFFFU, distance);
        }
        nearest = lesser_uint(distance - 1, nearest);
    }
    if (GROUP_SIZE > 1)
        fetch_min(gap_at(sample, first), LANE(nearest, 0) + 1);
    else
        store_uints(gap_at(sample, first), nearest + 1);
}

#endif
