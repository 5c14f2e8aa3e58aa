/* Lattice reduction: the shortest edges that make the same lattice as some given ones. */
#ifndef NPR_REDUCTION_H
#define NPR_REDUCTION_H

#include <stdbool.h>

static inline double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Makes the rows a Minkowski-reduced basis, in which a point's nearest image is among the 27 around
 * the one that rounding its coordinates gives. Rows of zeros are open directions. Returns false,
 * and changes nothing, if they are such a basis already. */
bool npr_reduce_lattice(double edges[3][3]);

#endif
