/* The rules of docs/rules.md, stated apart from the library and sharing no code with it.
 * A box that spans over two widths of a triclinic cell is left to api/query_lattices.c. */
#ifndef TESTS_QUERY_RULE_H
#define TESTS_QUERY_RULE_H

#include "batch.h"
#include "rule.h"

/* A query as the rules see it: rounded, flushed, and with its planes scaled. In 2D, z is zero. */
typedef struct question {
    npr_query_kind kind;
    double point[3], direction[3], min[3], max[3], limit;
    double radius, half_extents[3];
    uint32_t plane_count;
    double planes[NPR_MAX_PLANES][4], normal_lengths[NPR_MAX_PLANES];
    lattice cell;
    bool tries_neighbours; /* Of the nearest image. */
} question;

typedef struct verdict {
    bool found;
    double rank; /* What orders the nearest, or a ray's hits. */
    double distance;
} verdict;

question question_of(const scene *s, const batch *b, const query *q);

/* The entity must be valid. Filters, k and "first" are left to the caller. */
verdict query_rule_judge(const rule *r, const question *q, const shape *entity);

/* The least t at which t * d is within `radius` of the box, or infinity. */
double query_rule_enter(bool float64, const double low[3], const double high[3], double radius,
                        const double d[3]);

#endif
