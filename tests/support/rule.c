#include "rule.h"

#include <float.h>
#include <tgmath.h>

#define real float
#define TYPED(name) name##_float32
#include "rule_typed.h"
#undef real
#undef TYPED

#define real double
#define TYPED(name) name##_float64
#include "rule_typed.h"
#undef real
#undef TYPED

#define IN_TYPE(r, name, ...)                                                                      \
    ((r)->float64 ? name##_float64(__VA_ARGS__) : name##_float32(__VA_ARGS__))

rule rule_of(const scene *s)
{
    rule r = {.boxes = s->boxes, .float64 = s->float64, .reach = s->reach, .cell = lattice_of(s)};
    r.periodic = isfinite(r.cell.least_width);
    return r;
}

static double flushed(const scene *s, uint32_t i, uint32_t column)
{
    double value = scene_get(s, i, column);
    return fabs(value) < (s->float64 ? DBL_MIN : FLT_MIN) ? 0 : value;
}

shape shape_of(const scene *s, uint32_t i)
{
    shape a = {0};
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        a.min[axis] = flushed(s, i, axis);
        a.max[axis] = flushed(s, i, s->boxes ? s->dims + axis : axis);
    }
    if (s->boxes) return a;
    const double least = s->float64 ? 0x1p-450 : 0x1p-39;
    a.radius = flushed(s, i, s->dims);
    if (a.radius >= 0 && a.radius < least) a.radius = least;
    return a;
}

bool rule_accepts(const rule *r, const shape *a)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(r->boxes ? a->min[axis] <= a->max[axis] : isfinite(a->min[axis]))) return false;
    return a->radius >= 0 && a->radius <= 0x1p62 && IN_TYPE(r, is_near_enough, &r->cell, a->min) &&
           IN_TYPE(r, is_near_enough, &r->cell, a->max);
}

bool rule_overlap(const rule *r, const shape *a, const shape *b)
{
    return r->boxes ? IN_TYPE(r, boxes_overlap, r, a, b) : IN_TYPE(r, spheres_overlap, r, a, b);
}

npr_shift rule_shift(const rule *r, const shape *a, const shape *b)
{
    return IN_TYPE(r, shift, r, a, b);
}

double rule_square(const rule *r, const shape *a, const shape *b)
{
    return IN_TYPE(r, square, r, a, b);
}

double rule_distance(const rule *r, const shape *a, const shape *b)
{
    return IN_TYPE(r, distance, r, a, b);
}
