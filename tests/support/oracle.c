#include "oracle.h"

#include "memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_BRUTE_COUNT = 5000 };

/* A sphere's centre is both of its corners. In 2D, z is zero, which changes no result. */
typedef struct entity {
    float min[3], max[3], radius;
    uint32_t row;
    double start, end; /* Its extent along the axis of the sweep. */
} entity;

typedef struct entities {
    entity *items;
    uint32_t count;
    bool boxes;
} entities;

/* ---- The rule ------------------------------------------------------------------------------- */

static float flushed(float value)
{
    return fabsf(value) < FLT_MIN ? 0 : value;
}

/* False if the entity is invalid. */
static bool read_entity(const scene *s, uint32_t i, entity *e)
{
    const float *row = scene_row(s, i);
    *e = (entity){.row = i};
    for (uint32_t axis = 0; axis < s->dims; axis++) {
        e->min[axis] = flushed(row[axis]);
        e->max[axis] = flushed(row[s->boxes ? s->dims + axis : axis]);
        if (!(s->boxes ? e->min[axis] <= e->max[axis] : isfinite(row[axis]))) return false;
    }
    if (s->boxes) return true;
    float radius = flushed(row[s->dims]);
    e->radius = fmaxf(radius, 0x1p-39f);
    return radius >= 0 && radius <= 0x1p62f;
}

static bool spheres_overlap(const entity *a, const entity *b)
{
    float dx = a->min[0] - b->min[0], dy = a->min[1] - b->min[1], dz = a->min[2] - b->min[2];
    float reach = a->radius + b->radius;
    return (dx * dx + dy * dy) + dz * dz <= reach * reach;
}

static bool boxes_overlap(const entity *a, const entity *b)
{
    bool overlap = true;
    for (int axis = 0; axis < 3; axis++)
        overlap &= (a->min[axis] <= b->max[axis]) & (b->min[axis] <= a->max[axis]);
    return overlap;
}

/* ---- The searches --------------------------------------------------------------------------- */

static entities valid_entities(const scene *s)
{
    entities all = {.items = zeroed_array(s->count, sizeof(entity)), .boxes = s->boxes};
    for (uint32_t i = 0; i < s->count; i++)
        if (read_entity(s, i, &all.items[all.count])) all.count++;
    return all;
}

static inline void test_pair(const entities *all, uint32_t first, uint32_t second, pair_list *found)
{
    const entity *a = &all->items[first], *b = &all->items[second];
    if (!(all->boxes ? boxes_overlap(a, b) : spheres_overlap(a, b))) return;
    npr_pair pair = a->row < b->row ? (npr_pair){a->row, b->row} : (npr_pair){b->row, a->row};
    pair_list_append(found, &pair, 1);
}

pair_list oracle_brute(const scene *s)
{
    entities all = valid_entities(s);
    pair_list found = {0};
    for (uint32_t i = 0; i < all.count; i++)
        for (uint32_t j = i + 1; j < all.count; j++) test_pair(&all, i, j, &found);
    free(all.items);
    return found;
}

/* Radii grow by far more than the rule's rounding, so no pair's extents are apart. */
static void project(entities *all, uint32_t axis)
{
    for (entity *e = all->items; e < all->items + all->count; e++) {
        e->start = e->min[axis] - 1.001 * e->radius;
        e->end = e->max[axis] + 1.001 * e->radius;
    }
}

/* The axis along which the fewest entities overlap the next in the list. */
static uint32_t sparsest_axis(entities *all, uint32_t dims)
{
    uint32_t best = 0, fewest = UINT32_MAX;
    for (uint32_t axis = 0; axis < dims; axis++) {
        project(all, axis);
        uint32_t overlaps = 0;
        for (const entity *e = all->items + 1; e < all->items + all->count; e++)
            overlaps += e->start <= e[-1].end && e[-1].start <= e->end;
        if (overlaps < fewest) {
            fewest = overlaps;
            best = axis;
        }
    }
    return best;
}

static int compare_starts(const void *a, const void *b)
{
    double left = ((const entity *)a)->start, right = ((const entity *)b)->start;
    return (left > right) - (left < right);
}

pair_list oracle_sweep(const scene *s)
{
    entities all = valid_entities(s);
    project(&all, sparsest_axis(&all, s->dims));
    qsort(all.items, all.count, sizeof(entity), compare_starts);
    pair_list found = {0};
    for (uint32_t i = 0; i < all.count; i++)
        for (uint32_t j = i + 1; j < all.count && all.items[j].start <= all.items[i].end; j++)
            test_pair(&all, i, j, &found);
    free(all.items);
    pair_list_sort(&found);
    return found;
}

/* ---- Filters and two sets ------------------------------------------------------------------- */

static uint32_t label(const uint32_t *labels, uint32_t row, uint32_t otherwise)
{
    return labels ? labels[row] : otherwise;
}

static bool filters_allow(const scene *a, const scene *b, npr_pair pair)
{
    return label(a->groups, pair.i, 0) == label(b->groups, pair.j, 0) &&
           label(a->categories, pair.i, ~0U) & label(b->masks, pair.j, ~0U) &&
           label(a->masks, pair.i, ~0U) & label(b->categories, pair.j, ~0U);
}

/* The rows of the scene, then those of its `against`. */
static scene both_sets(const scene *s)
{
    const uint32_t more = s->against ? s->against->count : 0;
    scene both = {.boxes = s->boxes, .dims = s->dims, .width = s->width, .count = s->count + more};
    both.rows = zeroed_array((size_t)both.count * s->width, sizeof(float));
    memcpy(both.rows, s->rows, sizeof(float) * s->count * s->width);
    if (more) memcpy(scene_row(&both, s->count), s->against->rows, sizeof(float) * more * s->width);
    return both;
}

pair_list oracle_pairs(const scene *s)
{
    scene both = both_sets(s);
    pair_list found = both.count <= LARGEST_BRUTE_COUNT ? oracle_brute(&both) : oracle_sweep(&both);
    scene_free(&both);
    uint64_t kept = 0;
    for (uint64_t k = 0; k < found.count; k++) {
        npr_pair pair = found.pairs[k];
        if (s->against && (pair.i >= s->count || pair.j < s->count)) continue;
        if (s->against) pair.j -= s->count;
        if (filters_allow(s, s->against ? s->against : s, pair)) found.pairs[kept++] = pair;
    }
    found.count = kept;
    return found;
}
