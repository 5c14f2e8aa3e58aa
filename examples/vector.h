/* Arithmetic on vectors in 3D. */
#ifndef VECTOR_H
#define VECTOR_H

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

static const vector zero = {0, 0, 0};

static inline vector add(vector a, vector b)
{
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector subtract(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector scale(double factor, vector a)
{
    return (vector){factor * a.x, factor * a.y, factor * a.z};
}

static inline double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(vector a)
{
    return sqrt(dot(a, a));
}

/* The part of `a` at right angles to a unit normal. */
static inline vector tangential(vector a, vector normal)
{
    return subtract(a, scale(dot(a, normal), normal));
}

#endif
