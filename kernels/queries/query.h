/* A query, as a BVH traversal holds it: one of the caller's, or an entity that seeks its pairs. */
#ifndef NPR_QUERY_H
#define NPR_QUERY_H

#include "../bvh/boxes.h"
#include "../platform/exact.h"

/* Under this, a result could depend on whether subnormals are flushed. */
#define TINY (4 * MIN_RADIUS * MIN_RADIUS)

#define FINE_ROUNDING 0x1p-11F /* Of a periodic cell's width. */

#define DIRECTION(axis) (DIMS + (axis))
#define GREATEST_T (2 * DIMS)
#define HALF_EXTENT(axis) (2 * DIMS + 2 + (axis))
#define PLANE_NUMBERS (DIMS + 2)

typedef struct {
    GLOBAL const Real *numbers;  /* Of a query's record. */
    Real at[2 * DIMS + 1];       /* A shape, or a query's numbers. */
    Real low[DIMS], high[DIMS];  /* Its AABB, in the BVH's coordinates. */
    Real inverse[DIMS];          /* Of a ray's direction, roughly. */
    Real squared_length, length; /* Of that direction. */
    Real radius;                 /* Of a sphere cast, or else zero. */
    uint32_t plane_count;
    uint32_t row, position; /* Its own. */
    uint32_t mask, group, excluded;
    Range positions; /* That it searches. */
    bool is_wide;    /* It may overlap more than the minimum image. */
    bool is_mixed;   /* It casts a sphere at boxes, or a box at spheres. */
} Query;

/* Zero for what is under TINY: z() in the rules of docs/rules.md. */
FUNCTION Reals zeroed(Reals values)
{
    return choose_reals(at_most(splat(TINY), magnitude(values)), values, splat(0));
}

/* The same, and zero for what is negative. */
FUNCTION Reals at_least_tiny(Reals values)
{
    return choose_reals(at_most(splat(TINY), values), values, splat(0));
}

FUNCTION Real min_real(Real a, Real b)
{
    return a < b ? a : b;
}

FUNCTION Real max_real(Real a, Real b)
{
    return a > b ? a : b;
}

FUNCTION Real abs_real(Real value)
{
    return max_real(value, -value);
}

FUNCTION Real tamed_real(Real value)
{
    return max_real(min_real(value, TAME_LIMIT), -TAME_LIMIT);
}

FUNCTION Real dot_of(const Real *a, const Real *b)
{
    const Real sum = a[0] * b[0] + a[1] * b[1];
    return DIMS == 3 ? sum + a[DIMS - 1] * b[DIMS - 1] : sum;
}

/* Rotates the query's AABB to the normals of a periodic cell, and grows it as a proxy grows. */
OUTLINED void enter_space(InSpace space, Query *query)
{
    Real low[DIMS];
    Real high[DIMS];
    Real distance = 0;
    FOR_AXES (axis) {
        low[axis] = tamed_real(query->low[axis]);
        high[axis] = tamed_real(query->high[axis]);
        if (has_axis(space->touched, axis))
            distance = max_real(max_real(-low[axis], high[axis]), distance);
    }
    FOR_AXES (k) {
        Real from = 0;
        Real to = 0;
        FOR_AXES (axis) {
            const Real share = space->normals[k][axis];
            from += min_real(share * low[axis], share * high[axis]);
            to += max_real(share * low[axis], share * high[axis]);
        }
        const bool is_own_axis = !space->is_skewed && !has_axis(space->periodic, k);
        query->low[k] = (is_own_axis ? query->low[k] : from) - distance * space->slack;
        query->high[k] = (is_own_axis ? query->high[k] : to) + distance * space->slack;
        query->is_wide |= has_axis(space->periodic, k) &&
                          (to - from > 0.49F * space->widths[k] ||
                           distance * space->slack > FINE_ROUNDING * space->widths[k]);
    }
}

/* Grows a ray's AABB, which is its origin, to the shape that it casts. A box's is exact. */
FUNCTION void open_cast(Query *query, uint32_t cast)
{
    FOR_AXES (axis) {
        const Real size = query->numbers[HALF_EXTENT(axis)];
        if (size == 0) continue;
        const Real reach =
            cast == CAST_BOX ? size : size * INFLATION + abs_real(query->at[axis]) * ROUNDING;
        query->low[axis] -= reach;
        query->high[axis] += reach;
        query->radius = cast == CAST_BOX ? 0 : size;
        query->is_mixed = (cast == CAST_BOX) != BOXES;
    }
}

FUNCTION void open_query(Query *query, uint32_t kind, InSpace space, QuerySpec spec,
                         GLOBAL const char *batch, uint32_t row)
{
    GLOBAL const QueryHead *head = (GLOBAL const QueryHead *)(batch + (size_t)row * spec.stride);
    GLOBAL const Real *numbers = (GLOBAL const Real *)(head + 1);
    query->row = row;
    query->mask = head->mask;
    query->group = head->group;
    query->excluded = head->excluded;
    query->numbers = numbers;
    query->plane_count = spec.plane_count;
    query->is_wide = query->is_mixed = false;
    query->radius = 0;
    if (kind == QUERY_FRUSTUM) return;
    UNROLLED for (int k = 0; k <= GREATEST_T; k++) query->at[k] = numbers[k];
    const Real reach = kind == QUERY_SPHERE ? numbers[RADIUS] * INFLATION : 0;
    FOR_AXES (axis) {
        query->low[axis] = numbers[axis] - reach;
        query->high[axis] = kind == QUERY_BOX ? numbers[DIMS + axis] : numbers[axis] + reach;
        const Real direction = numbers[DIRECTION(axis)];
        query->inverse[axis] = is_ray(kind) && direction != 0 ? 1 / direction : 0;
    }
    if (spec.cast) open_cast(query, spec.cast);
    if (!BOXES && is_ray(kind)) {
        query->squared_length = dot_of(query->at + DIMS, query->at + DIMS);
        query->length = exact_root(query->squared_length);
    }
    if (space && space->periodic) enter_space(space, query);
}

#endif
