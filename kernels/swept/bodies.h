/* A body is a sphere or a box, with its displacement. The two sets of a search may differ in kind,
 * so these kernels learn it as they run. They are compiled for boxes, which is what a BVH holds. */
#ifndef NPR_BODIES_H
#define NPR_BODIES_H

#include "../queries/time_of_impact.h"
#include "swept_parameters.h"

typedef struct {
    RoundedBox shape;
    Real displacement[DIMS];
} Body;

typedef struct {
    GLOBAL const Real *numbers;
    ShapeLayout layout;
    GLOBAL const Real *displacements;
} Bodies;

#define BODIES_FROM_PARAMETERS(name)                                                               \
    {                                                                                              \
        name##_numbers, name##_layout, name##_displacements                                        \
    }

/* By its bits, so that it does not matter whether the device flushes subnormals. */
FUNCTION Real flushed(Real value)
{
    return real_bits(value) & real_bits(INFINITY) ? value : 0;
}

FUNCTION GLOBAL const Real *numbers_of(const Bodies *bodies, uint32_t position, uint32_t row)
{
    return bodies->numbers +
           (size_t)(bodies->layout.is_by_row ? row : position) * bodies->layout.step;
}

FUNCTION void read_displacement(const Bodies *bodies, uint32_t row, Real *displacement)
{
    FOR_AXES (axis) displacement[axis] = 0;
    if (!bodies->displacements) return;
    GLOBAL const Real *given = bodies->displacements + (size_t)row * DIMS;
    FOR_AXES (axis) displacement[axis] = flushed(given[axis]);
}

FUNCTION Body body_at(const Bodies *bodies, uint32_t position, uint32_t row)
{
    GLOBAL const Real *numbers = numbers_of(bodies, position, row);
    const size_t column = bodies->layout.column;
    GLOBAL const Real *highs = numbers + (bodies->layout.is_boxes ? DIMS * column : 0);
    Body body;
    FOR_AXES (axis) {
        body.shape.low[axis] = numbers[(size_t)axis * column];
        body.shape.high[axis] = highs[(size_t)axis * column];
    }
    body.shape.radius = bodies->layout.is_boxes ? 0 : numbers[DIMS * column];
    read_displacement(bodies, row, body.displacement);
    return body;
}

/* For bodies that are by row. */
FUNCTION Body body_in_row(const Bodies *bodies, uint32_t row)
{
    return body_at(bodies, row, row);
}

#define PAIRS_AHEAD 32

FUNCTION void prefetch_body(const Bodies *bodies, uint32_t row)
{
    if (bodies->layout.is_by_row) {
        PREFETCH_FOR_READING(numbers_of(bodies, row, row));
        PREFETCH_FOR_READING(numbers_of(bodies, row, row) + bodies->layout.step - 1);
    }
    if (bodies->displacements) PREFETCH_FOR_READING(bodies->displacements + (size_t)row * DIMS);
}

FUNCTION bool is_valid_displacement(const Real *displacement)
{
    bool is_bounded = true;
    FOR_AXES (axis) is_bounded &= abs_real(displacement[axis]) <= MAX_DISPLACEMENT;
    return is_bounded;
}

/* The greatest component, which has no rounding. */
FUNCTION Real speed_of(const Real *displacement)
{
    Real speed = 0;
    FOR_AXES (axis) speed = max_real(abs_real(displacement[axis]), speed);
    return speed;
}

/* The shape's AABB, grown by its own share of what the rule can round, and by `slack`. It is
 * clamped to finite numbers, whose growth is more than any displacement. */
FUNCTION RoundedBox padded_bounds(const RoundedBox *shape, Real slack)
{
    const Real reach = shape->radius * INFLATION + slack;
    RoundedBox bounds;
    FOR_AXES (axis) {
        const Real low = tamed_real(shape->low[axis]);
        const Real high = tamed_real(shape->high[axis]);
        bounds.low[axis] = low - (reach + abs_real(low) * ROUNDING);
        bounds.high[axis] = high + (reach + abs_real(high) * ROUNDING);
    }
    bounds.radius = 0;
    return bounds;
}

FUNCTION uint32_t row_at(IndexView index, uint32_t position)
{
    const Uints rows = rows_at(index, position);
    return LANE(rows, 0);
}

#endif
