/* The Z-curve through all of space. It halves at every power of two, so it needs no bounds, and an
 * outlier does not blunt it. Points are compared where they part, as in Connor and Kumar's "Fast
 * construction of k-nearest neighbor graphs for point clouds", and never get a key. */
#ifndef NPR_MPI_CURVE_H
#define NPR_MPI_CURVE_H

#include "extents.h"

/* The bits of three doubles, and a number that orders equal points. */
typedef struct {
    uint64_t bits[3];
    uint64_t serial;
} Place;

enum { LEVEL_OF_SIGNS = 2048, SAME_PLACE = -MANTISSA_BITS - 1 };

static inline Place place_in(const Extents *extents, size_t k, uint64_t serial)
{
    Place place = {.serial = serial};
    FOR_AXES (axis) place.bits[axis] = bits_of(centre_in(extents, k, axis));
    return place;
}

static inline Place place_of_row(const Table *table, const WideSpace *space, size_t row)
{
    Extents extents;
    npr_mpi_measure(table, space, NULL, row, row + 1, &extents);
    return place_in(&extents, 0, table->first_id + row);
}

/* The level of the widest cells that have the two numbers apart. */
static inline int parting_level(uint64_t a, uint64_t b)
{
    const uint64_t differences = a ^ b;
    const int higher = level_of(a) > level_of(b) ? level_of(a) : level_of(b);
    const int below = __builtin_clzll(differences | 1) - (63 - MANTISSA_BITS);
    const int level = differences >> 63 ? LEVEL_OF_SIGNS : higher - (below > 0 ? below : 0);
    return differences ? level : SAME_PLACE;
}

/* Returns that level for two places, and gives the axis on which they part. */
static inline int part_places(const Place *a, const Place *b, int *parting_axis)
{
    int highest = SAME_PLACE;
    *parting_axis = 0;
    FOR_AXES (axis) {
        const int level = parting_level(a->bits[axis], b->bits[axis]);
        *parting_axis = level > highest ? axis : *parting_axis;
        highest = level > highest ? level : highest;
    }
    return highest;
}

/* Integers in the order of the doubles, with a place for NaN too. */
static inline uint64_t in_order(uint64_t bits)
{
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static inline bool comes_before(const Place *a, const Place *b)
{
    int axis = 0;
    if (part_places(a, b, &axis) == SAME_PLACE) return a->serial < b->serial;
    return in_order(a->bits[axis]) < in_order(b->bits[axis]);
}

/* For qsort, on anything that starts with a place. */
static inline int compare_places(const void *a, const void *b)
{
    return comes_before(b, a) - comes_before(a, b);
}

/* The k-th of `wanted` rows: one from each stretch of `count`, at a spot that no lattice follows.
 */
static inline size_t sampled_row(uint64_t k, uint64_t wanted, uint64_t count)
{
    const uint64_t first = k * count / wanted;
    const uint64_t mixed = (k + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return first + (mixed * mixed >> 32) % ((k + 1) * count / wanted - first);
}

#endif
