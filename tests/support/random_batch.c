#include "random_batch.h"

#include "camera.h"
#include "query_rule.h"

#include <math.h>

bool scene_takes(const scene *s, npr_query_kind kind)
{
    return kind <= NPR_QUERY_NEAREST || !rule_of(s).periodic;
}

npr_query_kind random_kind(rng *random, const scene *s)
{
    return random_int(random, FIRST_KIND,
                      scene_takes(s, NPR_QUERY_RAY) ? LAST_KIND : NPR_QUERY_NEAREST);
}

/* ---- Places and lengths --------------------------------------------------------------------- */

typedef struct maker {
    rng *random;
    const scene *scene;
    const batch *batch;
    rule rule;
} maker;

/* The nearest finite value of the scene's type, or zero for a NaN. */
static double tamed(const maker *m, double value)
{
    return isnan(value) ? 0 : scene_nudged(m->scene, value, 0);
}

static double nudged(maker *m, double value)
{
    const int ulps = one_in(m->random, 2) ? 0 : random_int(m->random, -2, 2);
    return scene_nudged(m->scene, tamed(m, value), ulps);
}

/* A valid entity, or else a point at the origin. */
static shape some_entity(maker *m)
{
    if (m->scene->count == 0) return (shape){0};
    const shape e = shape_of(m->scene, random_below(m->random, m->scene->count));
    return rule_accepts(&m->rule, &e) ? e : (shape){0};
}

static double middle(const maker *m, const shape *e, uint32_t axis)
{
    return tamed(m, e->min[axis]) / 2 + tamed(m, e->max[axis]) / 2;
}

/* From the size of an entity up to that of the world, and now and then far beyond. */
static double some_length(maker *m)
{
    const shape a = some_entity(m), b = some_entity(m);
    const uint32_t choice = random_below(m->random, 16);
    double length = a.radius + tamed(m, a.max[0] - a.min[0]);
    if (choice == 0) return 0;
    if (choice < 4) length = fabs(middle(m, &a, 1) - middle(m, &b, 1));
    if (choice < 6 && m->rule.periodic) length = m->rule.cell.least_width / 2;
    if (choice == 6) length = ldexp(length, random_int(m->random, 0, 30));
    if (choice % 2) length *= exp2(random_real(m->random, -3, 3));
    return tamed(m, fmin(length, 0x1p62));
}

/* The point of the entity that is farthest along `unit`, moved `beyond` farther. */
static void outermost(maker *m, const shape *e, const double unit[3], double beyond, double at[3])
{
    for (uint32_t axis = 0; axis < m->scene->dims; axis++) {
        const bool high = unit[axis] ? unit[axis] > 0 : one_in(m->random, 2);
        at[axis] = tamed(m, high ? e->max[axis] : e->min[axis]);
        if (unit[axis] == 0 && one_in(m->random, 2)) at[axis] = middle(m, e, axis);
        at[axis] = nudged(m, at[axis] + (e->radius + beyond) * unit[axis]);
    }
}

/* At a centre, halfway between two, on a surface or away from one. */
static void some_point(maker *m, double at[3])
{
    const shape a = some_entity(m), b = one_in(m->random, 2) ? a : some_entity(m);
    double unit[3];
    random_direction(m->random, m->scene->dims, unit);
    outermost(m, &a, unit, one_in(m->random, 4) ? 0 : some_length(m), at);
    if (!one_in(m->random, 3)) return;
    for (uint32_t axis = 0; axis < m->scene->dims; axis++)
        at[axis] = tamed(m, middle(m, &a, axis) / 2 + middle(m, &b, axis) / 2);
}

/* Some entity, or in a periodic world often another image of it. */
static shape some_image(maker *m)
{
    shape e = some_entity(m);
    for (int k = 0; m->rule.periodic && k < 3; k++) {
        const int periods = one_in(m->random, 2) ? 0 : random_int(m->random, -3, 3);
        for (int axis = 0; axis < 3; axis++) {
            e.min[axis] += periods * m->rule.cell.edges[k][axis];
            e.max[axis] += periods * m->rule.cell.edges[k][axis];
        }
    }
    return e;
}

/* Puts the limit within ulps of where the query reaches the entity, if it does. */
static void end_at(maker *m, query *q, const shape *e, double most)
{
    q->limit = INFINITY;
    const question asked = question_of(m->scene, m->batch, q);
    const verdict v = query_rule_judge(&m->rule, &asked, e);
    if (one_in(m->random, 8)) return;
    const double limit = v.found && !one_in(m->random, 4) ? v.distance : some_length(m);
    q->limit = fmin(fabs(nudged(m, limit)), most);
}

/* ---- The kinds ------------------------------------------------------------------------------ */

static void make_sphere(maker *m, query *q)
{
    const shape e = some_image(m);
    double unit[3];
    random_direction(m->random, m->scene->dims, unit);
    q->limit = some_length(m);
    outermost(m, &e, unit, q->limit, q->point);
    if (one_in(m->random, 6)) some_point(m, q->point);
    if (one_in(m->random, 40)) q->limit = one_in(m->random, 2) ? INFINITY : 0x1p62;
}

static void make_box(maker *m, query *q)
{
    const shape e = some_image(m);
    double unit[3], corner[3] = {0};
    random_direction(m->random, m->scene->dims, unit);
    outermost(m, &e, unit, 0, corner);
    const bool stays_short = lattice_is_triclinic(&m->rule.cell); /* See query_rule.h. */
    const double most = stays_short ? m->rule.cell.least_width / 2 : INFINITY;
    for (uint32_t axis = 0; axis < m->scene->dims; axis++) {
        q->min[axis] = q->max[axis] = corner[axis];
        if (unit[axis] <= 0) q->min[axis] = tamed(m, corner[axis] - fmin(some_length(m), most));
        if (unit[axis] >= 0) q->max[axis] = tamed(m, corner[axis] + fmin(some_length(m), most));
        if (stays_short) continue;
        if (one_in(m->random, 16)) q->min[axis] = -INFINITY;
        if (one_in(m->random, 16)) q->max[axis] = INFINITY;
    }
}

static void make_nearest(maker *m, query *q)
{
    const shape e = some_entity(m);
    some_point(m, q->point);
    end_at(m, q, &e, 0x1p62);
}

/* Turns `unit` into a vector that is square to `normal`, if there is one in their plane. */
static void make_tangent(double unit[3], const double normal[3])
{
    const double along = unit[0] * normal[0] + unit[1] * normal[1] + unit[2] * normal[2];
    if (fabs(along) > 0.99) return;
    for (int axis = 0; axis < 3; axis++) unit[axis] -= along * normal[axis];
}

/* Gives the query a size. Returns the entity grown by that, which its centre has to meet. */
static shape grown_by_cast(maker *m, query *q, shape e)
{
    if (m->batch->cast == SPHERE_CAST) {
        q->radius = some_length(m);
        e.radius += m->batch->one_radius ? m->batch->items->radius : q->radius;
    }
    for (uint32_t axis = 0; m->batch->cast == BOX_CAST && axis < m->scene->dims; axis++) {
        q->half_extents[axis] = some_length(m);
        e.min[axis] -= q->half_extents[axis];
        e.max[axis] += q->half_extents[axis];
    }
    return e;
}

/* Aimed at a point of an entity's surface: from anywhere, along an axis, or grazing. */
static void make_ray(maker *m, query *q)
{
    const uint32_t dims = m->scene->dims;
    const shape e = some_entity(m), grown = grown_by_cast(m, q, e);
    double normal[3], unit[3], target[3] = {0};
    random_direction(m->random, dims, normal);
    random_direction(m->random, dims, unit);
    outermost(m, &grown, normal, 0, target);
    if (one_in(m->random, 2)) make_tangent(unit, normal);
    const double length = some_length(m);
    for (uint32_t axis = 0; axis < dims; axis++)
        q->point[axis] = tamed(m, target[axis] - length * unit[axis]);
    if (one_in(m->random, 3)) some_point(m, q->point);

    double largest = 0;
    for (uint32_t axis = 0; axis < dims; axis++) {
        q->direction[axis] = tamed(m, target[axis] - q->point[axis]);
        largest = fmax(largest, fabs(q->direction[axis]));
    }
    const bool rescaled = largest > 0x1p62 || (largest > 0 && one_in(m->random, 2));
    const int exponent = one_in(m->random, 2) ? 0 : random_int(m->random, -42, 61);
    for (uint32_t axis = 0; rescaled && axis < dims; axis++)
        q->direction[axis] = ldexp(q->direction[axis], exponent - ilogb(largest));
    end_at(m, q, &e, INFINITY);
}

/* Each plane just touches an entity from outside. Most keep one place in view, so that many planes
 * still leave something. */
static void make_planes(maker *m, query *q)
{
    double kept[3] = {0};
    some_point(m, kept);
    for (uint32_t k = 0; k < m->batch->plane_count; k++) {
        const shape e = some_entity(m);
        double unit[3], at[3] = {0}, height = 0, d = 0;
        random_direction(m->random, m->scene->dims, unit);
        for (uint32_t axis = 0; axis < 3; axis++)
            height += unit[axis] * (kept[axis] - middle(m, &e, axis));
        for (uint32_t axis = 0; height < 0 && axis < 3; axis++) unit[axis] = -unit[axis];
        outermost(m, &e, unit, 0, at);
        const double scale = one_in(m->random, 2) ? 1 : exp2(random_real(m->random, -60, 60));
        for (uint32_t axis = 0; axis < 3; axis++) {
            q->frustum[k][axis] = one_in(m->random, 100) ? 0 : scale * unit[axis];
            d -= q->frustum[k][axis] * at[axis];
        }
        q->frustum[k][3] = nudged(m, d);
    }
}

static void make_matrix(maker *m, query *q)
{
    camera c = {.slope = exp2(random_real(m->random, -2, 2)), .depth = m->batch->depth};
    c.reversed = one_in(m->random, 3);
    c.near = some_length(m) / 8;
    c.far = one_in(m->random, 3) ? INFINITY : 2 * c.near + 4 * some_length(m) + 0x1p-100;
    some_point(m, c.eye);
    random_direction(m->random, m->scene->dims, c.forward);
    camera_matrix(&c, q->frustum);
    for (int n = 0; n < 16; n++) { /* Halved, so that the sum of two rows is finite. */
        double *number = &q->frustum[n / 4][n % 4];
        *number = tamed(m, *number) / 2;
    }
}

/* ---- Batches -------------------------------------------------------------------------------- */

static void choose_batch_options(rng *random, const scene *s, batch *b)
{
    static const uint32_t ks[] = {1, 1, 2, 3, 8, 8, 16, 17, 31, 32, 33, 70, 1000};
    b->packing = random_below(random, PACKING_COUNT);
    b->has_masks = one_in(random, s->categories ? 2 : 8);
    b->has_groups = one_in(random, s->groups ? 2 : 8);
    b->has_excluded = one_in(random, 4);
    b->exclude_self = !b->has_excluded && one_in(random, 4);
    if (b->kind == NPR_QUERY_NEAREST) b->k = ks[random_below(random, sizeof ks / sizeof *ks)];
    if (has_distances(b->kind)) b->has_limits |= one_in(random, 2);
    b->one_limit = b->has_limits && b->count > 0 && one_in(random, 6);
    if (is_ray(b->kind)) b->cast = random_below(random, CAST_COUNT);
    b->one_radius = b->cast == SPHERE_CAST && b->count > 0 && one_in(random, 6);
    if (b->kind != NPR_QUERY_FRUSTUM) return;
    if (one_in(random, 2)) {
        b->plane_count = one_in(random, 8) ? NPR_MAX_PLANES : random_int(random, 1, 7);
    } else {
        b->depth = random_below(random, 2);
        b->column_major = one_in(random, 2);
    }
}

batch random_batch(rng *random, const scene *s, npr_query_kind kind, uint32_t count)
{
    batch b = batch_of(kind, count);
    choose_batch_options(random, s, &b);
    maker m = {.random = random, .scene = s, .batch = &b, .rule = rule_of(s)};
    for (query *q = b.items; q < b.items + count; q++) {
        if (kind == NPR_QUERY_SPHERE) make_sphere(&m, q);
        if (kind == NPR_QUERY_BOX) make_box(&m, q);
        if (kind == NPR_QUERY_NEAREST) make_nearest(&m, q);
        if (is_ray(kind)) make_ray(&m, q);
        if (kind == NPR_QUERY_FRUSTUM) (b.plane_count ? make_planes : make_matrix)(&m, q);
        q->mask = random_below(random, 8);
        q->group = one_in(random, 2) ? 0 : random_below(random, 3);
        q->excluded = random_below(random, s->count + 2);
    }
    return b;
}

batch plain_batch(const scene *s, npr_query_kind kind, uint32_t count, uint64_t seed)
{
    batch b = batch_of(kind, count);
    if (kind == NPR_QUERY_NEAREST) b.k = 5;
    maker m = {.random = &(rng){seed}, .scene = s, .batch = &b, .rule = rule_of(s)};
    for (query *q = b.items; q < b.items + count; q++) {
        const shape e = some_entity(&m);
        camera c = {.slope = 0.5, .near = 0.1, .far = 2};
        random_direction(m.random, s->dims, c.forward);
        q->limit = 0.75;
        for (uint32_t axis = 0; axis < s->dims; axis++) {
            c.eye[axis] = q->point[axis] = middle(&m, &e, axis) + random_real(m.random, -0.5, 0.5);
            q->direction[axis] = c.forward[axis];
            q->min[axis] = q->point[axis] - q->limit;
            q->max[axis] = q->point[axis] + q->limit;
        }
        if (kind == NPR_QUERY_FRUSTUM) camera_matrix(&c, q->frustum);
    }
    return b;
}
