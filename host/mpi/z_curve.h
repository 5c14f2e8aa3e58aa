/* Morton order (a Z-curve) over all doubles. Space is halved at every power of two, so the order
 * needs no bounding box, and a far outlier costs the other points no resolution. No Morton code is
 * made: two points are compared on the axis with the highest differing bit, as in Connor and
 * Kumar's "Fast construction of k-nearest neighbor graphs for point clouds". */
#ifndef NPR_MPI_Z_CURVE_H
#define NPR_MPI_Z_CURVE_H

#include "extents.h"

/* The bits of three doubles, and a number that orders equal points. */
typedef struct {
    uint64_t bits[3];
    uint64_t serial;
} CurvePoint;

enum { LEVEL_OF_SIGNS = 2048, SAME_POINT = -MANTISSA_BITS - 1 };

static inline CurvePoint point_in(const Extents *extents, size_t k, uint64_t serial)
{
    CurvePoint point = {.serial = serial};
    FOR_AXES (axis) point.bits[axis] = bits_of(centre_in(extents, k, axis));
    return point;
}

static inline CurvePoint point_of_row(const EntityTable *table, const WideSpace *space, size_t row)
{
    Extents extents;
    npr_mpi_measure(table, space, NULL, row, row + 1, &extents);
    return point_in(&extents, 0, table->first_id + row);
}

/* The level of the highest bit in which two doubles differ, were they written in fixed point. */
static inline int parting_level(uint64_t a, uint64_t b)
{
    const uint64_t differences = a ^ b;
    const int higher = level_of(a) > level_of(b) ? level_of(a) : level_of(b);
    const int below = __builtin_clzll(differences | 1) - (63 - MANTISSA_BITS);
    const int level = differences >> 63 ? LEVEL_OF_SIGNS : higher - (below > 0 ? below : 0);
    return differences ? level : SAME_POINT;
}

/* The highest parting level of two points on any axis, and that axis. */
static inline int parting_level_of_points(const CurvePoint *a, const CurvePoint *b,
                                          int *parting_axis)
{
    int highest = SAME_POINT;
    *parting_axis = 0;
    FOR_AXES (axis) {
        const int level = parting_level(a->bits[axis], b->bits[axis]);
        *parting_axis = level > highest ? axis : *parting_axis;
        highest = level > highest ? level : highest;
    }
    return highest;
}

/* Integers in the order of the doubles, NaN included. */
static inline uint64_t in_order(uint64_t bits)
{
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static inline bool comes_before(const CurvePoint *a, const CurvePoint *b)
{
    int axis = 0;
    if (parting_level_of_points(a, b, &axis) == SAME_POINT) return a->serial < b->serial;
    return in_order(a->bits[axis]) < in_order(b->bits[axis]);
}

/* For qsort, on anything that starts with a CurvePoint. */
static inline int compare_points(const void *a, const void *b)
{
    return comes_before(b, a) - comes_before(a, b);
}

/* Stratified sampling: a row from the k-th of `wanted` equal ranges of `count` rows. Its offset is
 * hashed, so that the sample does not fall into step with a crystal lattice. */
static inline size_t sampled_row(uint64_t k, uint64_t wanted, uint64_t count)
{
    const uint64_t first = k * count / wanted;
    const uint64_t mixed = (k + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return first + (mixed * mixed >> 32) % ((k + 1) * count / wanted - first);
}

#endif
