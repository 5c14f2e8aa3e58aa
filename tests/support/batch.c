#include "batch.h"

#include "memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

batch batch_of(npr_query_kind kind, uint32_t count)
{
    return (batch){.kind = kind,
                   .count = count,
                   .items = zeroed_array(count, sizeof(query)),
                   .k = kind == NPR_QUERY_NEAREST,
                   .has_limits = kind == NPR_QUERY_SPHERE};
}

void batch_free(batch *b)
{
    free(b->items);
    b->items = NULL;
}

query batch_query(const batch *b, uint32_t i)
{
    query q = b->items[i];
    q.limit = b->has_limits ? b->items[b->one_limit ? 0 : i].limit : INFINITY;
    q.radius = b->cast == SPHERE_CAST ? b->items[b->one_radius ? 0 : i].radius : 0;
    if (b->cast != BOX_CAST) memset(q.half_extents, 0, sizeof q.half_extents);
    if (!b->has_masks) q.mask = UINT32_MAX;
    if (!b->has_groups) q.group = 0;
    if (!b->has_excluded) q.excluded = b->exclude_self ? i : UINT32_MAX;
    return q;
}

static uint32_t frustum_length(const batch *b, const scene *s)
{
    return b->plane_count ? b->plane_count * (s->dims + 1) : 16;
}

/* Number n of a frustum, in the order in which the library takes them. */
static double frustum_number(const batch *b, const scene *s, const query *q, uint32_t n)
{
    if (!b->plane_count)
        return b->column_major ? q->frustum[n % 4][n / 4] : q->frustum[n / 4][n % 4];
    const uint32_t column = n % (s->dims + 1);
    return q->frustum[n / (s->dims + 1)][column == s->dims ? 3 : column];
}

/* ---- A batch -------------------------------------------------------------------------------- */

typedef struct packer {
    const batch *batch;
    const scene *scene;
    packed_batch packed;
} packer;

/* Any padding is all ones, which is a NaN. */
static npr_view new_view(packer *p, uint32_t count, size_t item_bytes)
{
    const size_t padding = p->batch->packing == PADDED ? sizeof(double) : 0;
    const size_t bytes = count * (padding + item_bytes);
    void *array = memset(zeroed_array(bytes, 1), 0xff, bytes);
    p->packed.arrays[p->packed.array_count] = array;
    p->packed.bytes[p->packed.array_count++] = bytes;
    return (npr_view){
        .data = array, .stride = padding ? padding + item_bytes : 0, .offset = padding};
}

static void *item_in(npr_view view, size_t item_bytes, uint32_t i)
{
    return (char *)view.data + view.offset + i * (view.stride ? view.stride : item_bytes);
}

static void store(const scene *s, void *item, uint32_t n, double value)
{
    if (s->float64)
        ((double *)item)[n] = value;
    else
        ((float *)item)[n] = (float)value;
}

static const void *member_of(const packer *p, uint32_t i, size_t member)
{
    return (const char *)&p->batch->items[i] + member;
}

static npr_view pack_numbers(packer *p, uint32_t count, size_t member, uint32_t length)
{
    const size_t bytes = length * scene_value_bytes(p->scene);
    const npr_view view = new_view(p, count, bytes);
    for (uint32_t i = 0; i < count; i++) {
        const double *numbers = member_of(p, i, member);
        for (uint32_t n = 0; n < length; n++)
            store(p->scene, item_in(view, bytes, i), n, numbers[n]);
    }
    return view;
}

static void pack_points(packer *p, size_t member, npr_view views[3])
{
    const uint32_t count = p->batch->count, dims = p->scene->dims;
    if (p->batch->packing != SEPARATE_AXES) {
        views[0] = pack_numbers(p, count, member, dims);
        return;
    }
    for (uint32_t axis = 0; axis < dims; axis++)
        views[axis] = pack_numbers(p, count, member + axis * sizeof(double), 1);
}

static npr_view pack_labels(packer *p, size_t member)
{
    const size_t bytes = sizeof(uint32_t);
    const npr_view view = new_view(p, p->batch->count, bytes);
    for (uint32_t i = 0; i < p->batch->count; i++)
        memcpy(item_in(view, bytes, i), member_of(p, i, member), bytes);
    return view;
}

static npr_view pack_frusta(packer *p)
{
    const batch *b = p->batch;
    const scene *s = p->scene;
    const size_t bytes = frustum_length(b, s) * scene_value_bytes(s);
    const npr_view view = new_view(p, b->count, bytes);
    for (uint32_t i = 0; i < b->count; i++)
        for (uint32_t n = 0; n < frustum_length(b, s); n++)
            store(s, item_in(view, bytes, i), n, frustum_number(b, s, &b->items[i], n));
    return view;
}

packed_batch batch_pack(const batch *b, const scene *s)
{
    packer p = {.batch = b, .scene = s};
    npr_queries *q = &p.packed.queries;
    *q = (npr_queries){.size = sizeof *q,
                       .kind = b->kind,
                       .count = b->count,
                       .dims = s->dims,
                       .type = s->float64 ? NPR_FLOAT64 : NPR_FLOAT32,
                       .one_limit = b->one_limit,
                       .one_radius = b->one_radius,
                       .k = b->k,
                       .plane_count = b->plane_count,
                       .column_major = b->column_major,
                       .depth = b->depth,
                       .exclude_self = b->exclude_self};
    if (b->kind == NPR_QUERY_FRUSTUM) {
        *(b->plane_count ? &q->planes : &q->matrices) = pack_frusta(&p);
    } else if (b->kind == NPR_QUERY_BOX) {
        pack_points(&p, offsetof(query, min), q->min);
        pack_points(&p, offsetof(query, max), q->max);
    } else {
        pack_points(&p, offsetof(query, point), q->points);
    }
    if (is_ray(b->kind)) pack_points(&p, offsetof(query, direction), q->directions);
    if (b->cast == BOX_CAST) pack_points(&p, offsetof(query, half_extents), q->half_extents);
    if (b->cast == SPHERE_CAST)
        q->radii = pack_numbers(&p, b->one_radius ? 1 : b->count, offsetof(query, radius), 1);
    if (b->has_limits)
        q->limits = pack_numbers(&p, b->one_limit ? 1 : b->count, offsetof(query, limit), 1);
    if (b->has_masks) q->masks = pack_labels(&p, offsetof(query, mask));
    if (b->has_groups) q->groups = pack_labels(&p, offsetof(query, group));
    if (b->has_excluded) q->excluded = pack_labels(&p, offsetof(query, excluded));
    return p.packed;
}

void packed_batch_free(packed_batch *p)
{
    /* Through a volatile pointer, or the compiler drops a write to memory that is then freed. */
    void *(*const volatile fill)(void *, int, size_t) = memset;
    for (int k = 0; k < p->array_count; k++) free(fill(p->arrays[k], 0xff, p->bytes[k]));
    memset(p, 0, sizeof *p);
}

/* ---- A single query ------------------------------------------------------------------------- */

void batch_pack_one(const batch *b, const scene *s, uint32_t i, packed_query *p)
{
    p->values = batch_query(b, i);
    const query *q = &p->values;
    p->single = (npr_query){.size = sizeof(npr_query),
                            .kind = b->kind,
                            .limit = b->has_limits ? &q->limit : NULL,
                            .k = b->k,
                            .plane_count = b->plane_count,
                            .column_major = b->column_major,
                            .depth = b->depth,
                            .mask = b->has_masks ? &q->mask : NULL,
                            .group = q->group,
                            .radius = q->radius,
                            .excluded = b->has_excluded || b->exclude_self ? &q->excluded : NULL};
    const bool is_box = b->kind == NPR_QUERY_BOX;
    const bool is_ray = b->kind == NPR_QUERY_RAY || b->kind == NPR_QUERY_FIRST_HIT;
    for (uint32_t axis = 0; axis < 3 && b->kind != NPR_QUERY_FRUSTUM; axis++) {
        const bool ignored = axis == s->dims;
        if (!is_box) p->single.point[axis] = ignored ? NAN : q->point[axis];
        if (is_ray) p->single.direction[axis] = ignored ? NAN : q->direction[axis];
        if (is_ray) p->single.half_extents[axis] = ignored ? NAN : q->half_extents[axis];
        if (is_box) p->single.min[axis] = ignored ? NAN : q->min[axis];
        if (is_box) p->single.max[axis] = ignored ? NAN : q->max[axis];
    }
    if (b->kind != NPR_QUERY_FRUSTUM) return;
    for (uint32_t n = 0; n < frustum_length(b, s); n++) p->frustum[n] = frustum_number(b, s, q, n);
    *(b->plane_count ? &p->single.planes : &p->single.matrix) = p->frustum;
}
