/* An entity's extent: a box that meets the extent of everything that it can pair with, directly or
 * moved by one period on some axes. It only has to be conservative, since the library decides.
 *
 * In a periodic world, its axes are the normals of the cell's faces, along which even a skewed cell
 * repeats on each axis by itself, and its centre is wrapped to within half a width of zero. The
 * extent of an invalid entity may be inside out or NaN, and then it meets nothing. */
#ifndef NPR_MPI_SPACE_H
#define NPR_MPI_SPACE_H

#include "table.h"

#include <math.h>

#define FOR_AXES(axis) for (int(axis) = 0; (axis) < 3; (axis)++)

/* A sum with this is rounded to a whole number, which its low bits then hold. */
#define ROUNDER 0x1.8p52

typedef struct {
    double low[3], high[3];
} Box;

#define EMPTY_BOX ((Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

typedef struct {
    double least_pad; /* The rule's least radius, or the least number that it tells from zero. */
    bool is_periodic, is_skewed;
    bool is_touched[3]; /* Some edge has a part along this axis. */
    double normals[3][3];
    double widths[3], inverse_widths[3]; /* Zero where the world is open. */
    double slack; /* What rounding can move a shape by, for each unit of its coordinates. */
} Space;

/* The form's lattice must have passed the library's checks. */
Space npr_mpi_space_of(const Form *form);

/* From the box around a shape to its extent, in a periodic world. */
void npr_mpi_wrap(const Space *space, double radius, Box *box);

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

static inline double centre_of(const Box *box, int axis)
{
    return (box->low[axis] + box->high[axis]) * 0.5;
}

static inline double value_at(const Table *table, Column column, size_t row)
{
    const void *value = cell_at(column, row);
    return table->form.type == NPR_FLOAT64 ? *(const double *)value : *(const float *)value;
}

/* Keeps the order of coordinates, and lets them be added and multiplied by zero. */
static inline double tamed(double value)
{
    return greater(-0x1p1000, lesser(0x1p1000, value));
}

static inline Box extent_of(const Table *table, const Space *space, size_t row)
{
    Box box;
    double radius = 0;
    if (table->form.boxes) {
        FOR_AXES (axis) {
            box.low[axis] = tamed(value_at(table, table->front[axis], row)) - space->least_pad;
            box.high[axis] = tamed(value_at(table, table->back[axis], row)) + space->least_pad;
        }
    } else {
        /* The rule rounds by a few parts in 2^24. */
        radius = greater(space->least_pad, value_at(table, table->back[0], row)) * (1 + 0x1p-20);
        FOR_AXES (axis) {
            const double centre = value_at(table, table->front[axis], row);
            box.low[axis] = centre - radius;
            box.high[axis] = centre + radius;
        }
    }
    if (!space->is_periodic) return box;
    Box wrapped = box;
    npr_mpi_wrap(space, radius, &wrapped);
    return wrapped;
}

#endif
