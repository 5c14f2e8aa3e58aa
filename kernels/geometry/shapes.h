/* Where shapes are kept: the caller's input, and the copy in sorted order. */
#ifndef NPR_SHAPES_H
#define NPR_SHAPES_H

#include "input_columns.h"
#include "proxies.h"
#include "validity.h"

FUNCTION Real input_value(const Input *input, size_t row, int component)
{
    return *(GLOBAL const Real *)(input->first[component] + row * input->stride[component]);
}

/* Lane k gets the row `first + k * step`. */
FUNCTION Shapes read_rows(const Input *input, uint32_t first, uint32_t step)
{
    Shapes shapes;
    FOR_COMPONENTS (c) {
        Reals values = splat(0);
        UNROLLED for (size_t k = 0; k < LANES; k++) LANE(values, k) =
            input_value(input, first + k * step, c);
        shapes.at[c] = values;
    }
    return shapes;
}

FUNCTION Shapes gather_rows(const Input *input, Uints rows)
{
    Shapes shapes;
    FOR_COMPONENTS (c) {
        Reals values = splat(0);
        UNROLLED for (int k = 0; k < LANES; k++) LANE(values, k) =
            input_value(input, LANE(rows, k), c);
        shapes.at[c] = values;
    }
    return shapes;
}

/* Components that lie side by side are prefetched once. */
FUNCTION void prefetch_rows(const Input *input, Uints rows)
{
    FOR_COMPONENTS (c) {
        if (c > 0 && input->first[c] == input->first[c - 1] + sizeof(Real)) continue;
        UNROLLED for (int k = 0; k < LANES; k++)
            PREFETCH_FOR_READING(input->first[c] + LANE(rows, k) * input->stride[c]);
    }
}

/* One row in every lane. */
FUNCTION Shapes read_row(const Input *input, uint32_t row)
{
    return read_rows(input, row, 0);
}

/* A radius, or a box's side. It is zero for a side that lies wholly at infinity. */
FUNCTION Reals extent_of(const Shapes *shapes, int axis)
{
    if (!BOXES) return shapes->at[RADIUS];
    return greater(shapes->at[MAX_CORNER(axis)] - shapes->at[axis], splat(0));
}

/* A diameter, or a box's longest side. */
FUNCTION Reals size_of(const Shapes *shapes)
{
    if (!BOXES) return 2.0F * greater(shapes->at[RADIUS], splat(MIN_RADIUS));
    Reals size = splat(0);
    FOR_AXES (axis) size = greater(extent_of(shapes, axis), size);
    return size;
}

/* Canonical shapes in key order. */
typedef struct {
    GLOBAL Real *values;
    size_t column; /* Values from one component's array to the next. */
} Sorted;

#ifdef GPU_PROFILE

/* A work-item wants one whole shape, so each is one or two vectors of four. */
#define SHAPE_QUADS ((COMPONENTS + 3) / 4)

FUNCTION Shapes read_sorted(Sorted sorted, uint32_t position)
{
    GLOBAL const Real4 *quads =
        (GLOBAL const Real4 *)sorted.values + (size_t)position * SHAPE_QUADS;
    Real4 a = quads[0];
    Real4 b = quads[SHAPE_QUADS - 1];
    Real values[MAX_COMPONENTS] = {a.x, a.y, a.z, a.w, b.x, b.y};
    Shapes shape;
    FOR_COMPONENTS (c) shape.at[c] = values[c];
    return shape;
}

FUNCTION void write_sorted(Sorted sorted, uint32_t position, const Shapes *shape)
{
    GLOBAL Real4 *quads = (GLOBAL Real4 *)sorted.values + (size_t)position * SHAPE_QUADS;
    Real values[MAX_COMPONENTS] = {0};
    FOR_COMPONENTS (c) values[c] = shape->at[c];
    const Real4 first = {values[0], values[1], values[2], values[3]};
    const Real4 second = {values[4], values[5], 0, 0};
    quads[0] = first;
    if (SHAPE_QUADS > 1) quads[1] = second;
}

#else

/* A vector wants one component of consecutive shapes, so each component is an array. */
FUNCTION Shapes read_sorted(Sorted sorted, uint32_t position)
{
    Shapes shapes;
    FOR_COMPONENTS (c)
        shapes.at[c] = load_reals(sorted.values + (size_t)c * sorted.column + position);
    return shapes;
}

FUNCTION void write_sorted(Sorted sorted, uint32_t position, const Shapes *shapes)
{
    FOR_COMPONENTS (c)
        store_reals(sorted.values + (size_t)c * sorted.column + position, shapes->at[c]);
}

/* One shape in every lane. */
FUNCTION Shapes splat_sorted(Sorted sorted, uint32_t position)
{
    Shapes shapes;
    FOR_COMPONENTS (c) shapes.at[c] = splat(sorted.values[(size_t)c * sorted.column + position]);
    return shapes;
}

#endif

#endif
