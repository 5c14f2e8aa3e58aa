#include "query_rule.h"

#include <float.h>
#include <tgmath.h>

#define real float
#define TYPED(name) name##_float32
#define LEAST 0x1p-39f
#include "query_rule_typed.h"
#undef real
#undef TYPED
#undef LEAST

#define real double
#define TYPED(name) name##_float64
#define LEAST 0x1p-450
#include "query_rule_typed.h"
#undef real
#undef TYPED
#undef LEAST

verdict query_rule_judge(const rule *r, const question *q, const shape *entity)
{
    return r->float64 ? judge_float64(r, q, entity) : judge_float32(r, q, entity);
}

#define AS_FLOATS(v) ((float[3]){(float)(v)[0], (float)(v)[1], (float)(v)[2]})

double query_rule_enter(bool float64, const double low[3], const double high[3], double radius,
                        const double d[3])
{
    if (float64) return ray_meets_rounded_box_float64(low, high, radius, d);
    return ray_meets_rounded_box_float32(AS_FLOATS(low), AS_FLOATS(high), (float)radius,
                                         AS_FLOATS(d));
}

static double as_input(const scene *s, double value)
{
    value = scene_rounded(s, value);
    return fabs(value) < (s->float64 ? DBL_MIN : FLT_MIN) ? 0 : value;
}

static void add_plane(const scene *s, question *q, const double given[4])
{
    double *plane = q->planes[q->plane_count];
    for (uint32_t n = 0; n < 4; n++) plane[n] = n == 2 && s->dims == 2 ? 0 : as_input(s, given[n]);
    const double largest = fmax(fmax(fabs(plane[0]), fabs(plane[1])), fabs(plane[2]));
    for (int n = 0; n < 4 && largest > 0; n++)
        plane[n] = scene_rounded(s, ldexp(plane[n], -ilogb(largest)));
    const double square = (plane[0] * plane[0] + plane[1] * plane[1]) + plane[2] * plane[2];
    q->normal_lengths[q->plane_count++] = scene_rounded(s, sqrt(square));
}

/* A sum of two floats that is made in float64 and then rounded is their float32 sum. */
static void add_planes_of_matrix(const scene *s, question *q, const query *given, npr_depth depth)
{
    for (int row = 0; row < 3; row++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            const bool from_zero = row == 2 && sign == 1 && depth == NPR_DEPTH_ZERO_TO_ONE;
            double plane[4];
            for (int n = 0; n < 4; n++) {
                plane[n] = (from_zero ? 0 : as_input(s, given->frustum[3][n])) +
                           sign * as_input(s, given->frustum[row][n]);
            }
            add_plane(s, q, plane);
        }
    }
}

/* A box that has no end along a periodic axis has no centre there, and meets some image of every
 * entity, as if it had no end either way. */
static void open_both_ends(const lattice *cell, question *q)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!cell->touches[axis] || (isfinite(q->min[axis]) && isfinite(q->max[axis]))) continue;
        q->min[axis] = -INFINITY;
        q->max[axis] = INFINITY;
    }
}

question question_of(const scene *s, const batch *b, const query *q)
{
    const double least = s->float64 ? 0x1p-450 : 0x1p-39;
    question asked = {
        .kind = b->kind, .limit = as_input(s, q->limit), .cell = lattice_for_queries(s)};
    if (!is_ray(b->kind)) asked.limit = fmax(asked.limit, least);
    if (as_input(s, q->radius) > 0) asked.radius = fmax(as_input(s, q->radius), least);
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        const double half = as_input(s, q->half_extents[axis]);
        asked.half_extents[axis] = half < least ? 0 : half;
        const double direction = as_input(s, q->direction[axis]);
        asked.point[axis] = as_input(s, q->point[axis]);
        asked.direction[axis] = fabs(direction) < least ? 0 : direction;
        asked.min[axis] = as_input(s, q->min[axis]);
        asked.max[axis] = as_input(s, q->max[axis]);
    }
    open_both_ends(&asked.cell, &asked);
    asked.tries_neighbours = lattice_is_triclinic(&asked.cell);
    for (uint32_t k = 0; k < b->plane_count; k++) add_plane(s, &asked, q->frustum[k]);
    if (b->kind == NPR_QUERY_FRUSTUM && !b->plane_count)
        add_planes_of_matrix(s, &asked, q, b->depth);
    return asked;
}
