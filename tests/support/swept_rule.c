#include "swept_rule.h"

#include "query_rule.h"

#include <float.h>
#include <math.h>

/* A sum or a difference of two floats that is made in float64 and then rounded is their float32
 * one, and so is a product. */
#define ROUNDED(value) scene_rounded(s, value)

static const scene *second_set(const scene *s)
{
    return s->against ? s->against : s;
}

bool is_swept(const scene *s)
{
    return s->displacements || second_set(s)->displacements || s->boxes != second_set(s)->boxes;
}

static double flushed(const scene *s, double value)
{
    return fabs(value) < (s->float64 ? DBL_MIN : FLT_MIN) ? 0 : value;
}

typedef struct body {
    shape shape;
    double move[3];
    bool is_valid;
} body;

static body body_of(const scene *s, uint32_t row)
{
    const rule r = rule_of(s);
    body b = {.shape = shape_of(s, row)};
    b.is_valid = rule_accepts(&r, &b.shape);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        b.move[axis] = flushed(s, scene_displacement(s, row, axis));
        b.is_valid &= fabs(b.move[axis]) <= 0x1p60;
    }
    return b;
}

/* As between two boxes, of which a sphere's is its centre. */
static npr_shift shift_between(const scene *s, const shape *a, const shape *b)
{
    rule r = rule_of(s);
    r.boxes = true;
    return r.periodic ? rule_shift(&r, a, b) : (npr_shift){{0}};
}

npr_shift swept_shift(const scene *s, npr_pair pair)
{
    const shape a = shape_of(s, pair.i), b = shape_of(second_set(s), pair.j);
    return shift_between(s, &a, &b);
}

static bool overlap(const scene *s, const shape *a, const shape *b)
{
    const rule r = rule_of(s);
    if (s->boxes == second_set(s)->boxes) return rule_overlap(&r, a, b);
    const npr_shift n = shift_between(s, a, b);
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = 0;
        for (int k = 0; k < 3; k++)
            offset = ROUNDED(offset + ROUNDED(n.periods[k] * ROUNDED(r.cell.edges[k][axis])));
        const double ahead = ROUNDED(ROUNDED(b->min[axis] - a->max[axis]) + offset);
        const double behind = ROUNDED(ROUNDED(a->min[axis] - b->max[axis]) - offset);
        const double gap = fmax(fmax(ahead, behind), 0);
        square = ROUNDED(square + ROUNDED(gap * gap));
    }
    const double radius = a->radius + b->radius;
    return square <= ROUNDED(radius * radius);
}

static shape at_end(const scene *s, const body *b)
{
    shape moved = b->shape;
    for (int axis = 0; axis < 3; axis++) {
        moved.min[axis] = flushed(s, ROUNDED(moved.min[axis] + b->move[axis]));
        moved.max[axis] = flushed(s, ROUNDED(moved.max[axis] + b->move[axis]));
    }
    return moved;
}

double swept_time(const scene *s, npr_pair pair)
{
    const body a = body_of(s, pair.i), b = body_of(second_set(s), pair.j);
    if (!a.is_valid || !b.is_valid) return INFINITY;
    if (overlap(s, &a.shape, &b.shape)) return 0;
    double low[3], high[3], d[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = fmax(ROUNDED(b.shape.min[axis] - a.shape.max[axis]), -INFINITY);
        high[axis] = fmin(ROUNDED(b.shape.max[axis] - a.shape.min[axis]), INFINITY);
        d[axis] = ROUNDED(a.move[axis] - b.move[axis]);
        if (fabs(d[axis]) < (s->float64 ? 0x1p-450 : 0x1p-39)) d[axis] = 0;
    }
    const double ra = a.shape.radius, rb = b.shape.radius;
    const double reach = s->reach == NPR_REACH_MAX ? fmax(ra, rb) : ROUNDED(ra + rb);
    const double t = d[0] || d[1] || d[2] ? query_rule_enter(s->float64, low, high, reach, d) : 2;
    if (t <= 1) return t;
    const shape a_end = at_end(s, &a), b_end = at_end(s, &b);
    return overlap(s, &a_end, &b_end) ? 1 : INFINITY;
}
