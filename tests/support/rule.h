/* The overlap rule, stated apart from the library and sharing no code with it. */
#ifndef TESTS_RULE_H
#define TESTS_RULE_H

#include "lattice.h"

typedef struct rule {
    bool boxes, float64, periodic;
    npr_reach reach;
    lattice cell;
} rule;

/* An entity as the rule sees it. A sphere's centre is both of its corners. In 2D, z is zero, which
 * changes no result. */
typedef struct shape {
    double min[3], max[3], radius;
} shape;

rule rule_of(const scene *s);

shape shape_of(const scene *s, uint32_t i);

/* False for an invalid entity of the kinds that `skip_invalid` leaves out. */
bool rule_accepts(const rule *r, const shape *a);

bool rule_overlap(const rule *r, const shape *a, const shape *b);

/* Which image of b it is that a meets. The two must overlap. */
npr_shift rule_shift(const rule *r, const shape *a, const shape *b);

/* Only for spheres: the sum of squares that a distance is the root of, and that root. */
double rule_square(const rule *r, const shape *a, const shape *b);
double rule_distance(const rule *r, const shape *a, const shape *b);

#endif
