/* Arithmetic is in double, and each result is rounded to the scene's type. For a sum, a product or
 * a root of float32 values, that gives the same as float32 arithmetic does. */
#include "image_oracle.h"

#include "memory.h"
#include "oracle.h"
#include "rule.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct meeting {
    const rule *rule;
    shape a, b;
    double reach;
} meeting;

void image_list_append(image_list *list, image_pair item)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        list->items = resized_array(list->items, list->capacity, sizeof item);
    }
    list->items[list->count++] = item;
}

int compare_shifts(const npr_shift *a, const npr_shift *b)
{
    for (int k = 0; k < 3; k++)
        if (a->periods[k] != b->periods[k]) return a->periods[k] < b->periods[k] ? -1 : 1;
    return 0;
}

bool is_in_half_list(const image_pair *p)
{
    return p->i == p->j ? compare_shifts(&p->shift, &(npr_shift){0}) > 0 : p->i < p->j;
}

scene scene_in_group(const scene *s, uint32_t group)
{
    scene own = *s;
    if (group < s->lattice_count) memcpy(own.lattice, s->lattices[group], sizeof own.lattice);
    return own;
}

static double rounded(const rule *r, double value)
{
    if (r->float64) return value;
    volatile float single = (float)value; /* As in scene_rounded. */
    return single;
}

static double dot(const rule *r, const double u[3], const double v[3])
{
    const double two = rounded(r, rounded(r, u[0] * v[0]) + rounded(r, u[1] * v[1]));
    return rounded(r, two + rounded(r, u[2] * v[2]));
}

/* Whether the image of p->shift is in reach, in which case it fills in the rest of `p`. */
static bool meets(const meeting *m, image_pair *p)
{
    const rule *r = m->rule;
    const double(*edge)[3] = r->cell.edges;
    const double n[3] = {p->shift.periods[0], p->shift.periods[1], p->shift.periods[2]};
    double rest[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double s = dot(r, n, (double[3]){edge[0][axis], edge[1][axis], edge[2][axis]});
        const double a = m->a.min[axis], b = m->b.min[axis];
        if (r->boxes) {
            if (rounded(r, a - s) > m->b.max[axis] || rounded(r, b + s) > m->a.max[axis])
                return false;
            continue;
        }
        rest[axis] = rounded(r, rounded(r, a - b) - s);
        p->vector[axis] = rounded(r, rounded(r, b - a) + s);
    }
    if (r->boxes) return true;
    const double sum = dot(r, rest, rest);
    p->square = sum < (r->float64 ? 0x1p-898 : 0x1p-76) ? 0 : sum;
    p->distance = rounded(r, sqrt(p->square));
    return sum <= rounded(r, m->reach * m->reach);
}

/* The shifts that can be in reach along each edge, with room for far more rounding than there is.
 */
static void bound_shifts(const meeting *m, int32_t least[3], int32_t most[3])
{
    const lattice *cell = &m->rule->cell;
    double middle[3] = {0}, sides[3] = {0}, edges = 0;
    for (int k = 0; k < 3; k++) {
        for (int axis = 0; axis < 3; axis++) {
            if (!cell->touches[axis]) continue;
            const double low = m->a.min[axis] - m->b.max[axis];
            const double high = m->a.max[axis] - m->b.min[axis];
            middle[k] += cell->duals[k][axis] * (low + high) / 2;
            sides[k] += fabs(cell->duals[k][axis]) * (high - low) / 2;
        }
        const double *edge = cell->edges[k];
        edges += (fabs(middle[k]) + 1) * hypot(hypot(edge[0], edge[1]), edge[2]);
    }
    const double error = 4 * (m->rule->float64 ? DBL_EPSILON : FLT_EPSILON) * edges;
    for (int k = 0; k < 3; k++) {
        const double *dual = cell->duals[k];
        const double per_length = hypot(hypot(dual[0], dual[1]), dual[2]);
        const double span = sides[k] + (m->reach + error) * per_length;
        least[k] = (int32_t)floor(middle[k] - span);
        most[k] = (int32_t)ceil(middle[k] + span);
    }
}

static void add_images(image_list *list, const scene *s, const meeting *m, image_pair p)
{
    const bool is_self = !s->against && p.i == p.j;
    if (s->images == NPR_IMAGES_NEAREST) {
        p.shift = rule_shift(m->rule, &m->a, &m->b);
        if (!is_self && meets(m, &p)) image_list_append(list, p);
        return;
    }
    int32_t least[3], most[3], *n = p.shift.periods;
    bound_shifts(m, least, most);
    for (n[0] = least[0]; n[0] <= most[0]; n[0]++)
        for (n[1] = least[1]; n[1] <= most[1]; n[1]++)
            for (n[2] = least[2]; n[2] <= most[2]; n[2]++)
                if ((!is_self || n[0] || n[1] || n[2]) && meets(m, &p)) image_list_append(list, p);
}

static uint32_t label(const uint32_t *labels, uint32_t row, uint32_t otherwise)
{
    return labels ? labels[row] : otherwise;
}

static bool has_valid_labels(const scene *s, uint32_t row)
{
    return (!s->lattices || label(s->groups, row, 0) < s->lattice_count) &&
           (!s->types || s->types[row] < s->type_count);
}

static bool filters_allow(const scene *s, uint32_t i, const scene *other, uint32_t j)
{
    if (oracle_share_a_key(s, other, (npr_pair){i, j})) return false;
    return label(s->groups, i, 0) == label(other->groups, j, 0) &&
           (label(s->masks, i, UINT32_MAX) & label(other->categories, j, UINT32_MAX)) &&
           (label(other->masks, j, UINT32_MAX) & label(s->categories, i, UINT32_MAX));
}

image_list oracle_images(const scene *s)
{
    const scene *other = s->against ? s->against : s;
    image_list list = {0};
    for (uint32_t i = 0; i < s->count; i++) {
        const scene own = scene_in_group(s, label(s->groups, i, 0));
        const rule r = rule_of(&own);
        meeting m = {.rule = &r, .a = shape_of(s, i)};
        if (!has_valid_labels(s, i) || !rule_accepts(&r, &m.a)) continue;
        for (uint32_t j = 0; j < other->count; j++) {
            if (!filters_allow(s, i, other, j) || !has_valid_labels(other, j)) continue;
            m.b = shape_of(other, j);
            if (s->types)
                m.reach = rounded(&r, s->cutoffs[s->type_count * s->types[i] + other->types[j]]);
            else if (!s->boxes)
                m.reach = rounded(&r, scene_reach(s, m.a.radius, m.b.radius));
            if (rule_accepts(&r, &m.b) && (s->boxes || m.reach > 0))
                add_images(&list, s, &m, (image_pair){.i = i, .j = j});
        }
    }
    return list;
}
