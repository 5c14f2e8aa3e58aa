/* An entity's extent is a conservative AABB: a box that meets the extent of everything that it can
 * pair with, directly or moved by one period on some axes. The library's search makes the exact
 * test.
 *
 * In a periodic world, its axes are the normals of the cell's faces, along which even a skewed cell
 * repeats on each axis by itself, and its centre is wrapped to within half a width of zero. The
 * extent of an invalid entity may be inside out or NaN, and then it meets nothing. */
#ifndef NPR_MPI_EXTENTS_H
#define NPR_MPI_EXTENTS_H

#include "base/lattice.h"
#include "entity_table.h"

#include <math.h>

#define FOR_AXES(axis) for (int(axis) = 0; (axis) < 3; (axis)++)

/* A sum with this is rounded to a whole number, which its low bits then hold. */
#define ROUNDER 0x1.8p52

typedef struct {
    double low[3], high[3];
} Box;

/* Every entity goes through these functions, so they are also built for wider vectors. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12
#define VECTORISED                                                                                 \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#else
#define VECTORISED
#endif

/* A level stands for a length that is a power of two: it is the exponent field of that double. */
enum { MANTISSA_BITS = 52, SIZE_CLASSES = 1024 };

static inline uint64_t bits_of(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline int level_of(uint64_t bits)
{
    return (int)(bits >> MANTISSA_BITS & 0x7ff);
}

#define EMPTY_BOX ((Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* Entities are measured a block at a time, in loops that a compiler can vectorise. */
enum { BLOCK = 128 };

typedef struct {
    _Alignas(64) double low[3][BLOCK], high[3][BLOCK];
    size_t count;
} Extents;

/* The extents of up to BLOCK entities from `first`, stopping at `end`. Both are indexes into
 * `rows`, or row numbers if that is NULL. */
void npr_mpi_measure(const EntityTable *table, const WideSpace *space, const uint32_t *rows,
                     size_t first, size_t end, Extents *extents);

static inline Box extent_in(const Extents *extents, size_t k)
{
    return (Box){{extents->low[0][k], extents->low[1][k], extents->low[2][k]},
                 {extents->high[0][k], extents->high[1][k], extents->high[2][k]}};
}

static inline double centre_in(const Extents *extents, size_t k, int axis)
{
    return (extents->low[axis][k] + extents->high[axis][k]) * 0.5;
}

/* Each class has extents four times as long as the one before. */
static inline uint64_t size_class_in(const Extents *extents, size_t k)
{
    uint64_t longest = 0;
    FOR_AXES (axis) {
        const uint64_t side = bits_of(extents->high[axis][k] - extents->low[axis][k]);
        longest = side > longest ? side : longest;
    }
    return (longest >> (MANTISSA_BITS + 1)) % SIZE_CLASSES;
}

/* These return b if a is NaN. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline void enclose(Box *bounds, const Box *box)
{
    FOR_AXES (axis) bounds->low[axis] = lesser(box->low[axis], bounds->low[axis]);
    FOR_AXES (axis) bounds->high[axis] = greater(box->high[axis], bounds->high[axis]);
}

static inline bool meet_on(const Box *a, const Box *b, int axis, double b_shift)
{
    return (a->low[axis] <= b->high[axis] + b_shift) & (b->low[axis] + b_shift <= a->high[axis]);
}

static inline bool meet(const Box *a, const Box *b)
{
    bool do_meet = true;
    FOR_AXES (axis) do_meet &= (a->low[axis] <= b->high[axis]) & (b->low[axis] <= a->high[axis]);
    return do_meet;
}

#endif
