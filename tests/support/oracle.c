#include "oracle.h"

#include "memory.h"
#include "rule.h"
#include "swept_rule.h"

#include <stdlib.h>

enum { LARGEST_BRUTE_COUNT = 100 };

/* A valid entity's bounds. Radii grow by far more than the rule's rounding, so the bounds of a pair
 * are never apart. */
typedef struct entity {
    double start[3], end[3];
    uint32_t row;
} entity;

typedef struct entities {
    entity *items;
    uint32_t count;
    shape *shapes; /* By row. */
    rule rule;
} entities;

/* ---- The searches --------------------------------------------------------------------------- */

static entities valid_entities(const scene *s)
{
    entities all = {.items = zeroed_array(s->count, sizeof(entity)),
                    .shapes = zeroed_array(s->count, sizeof(shape)),
                    .rule = rule_of(s)};
    for (uint32_t i = 0; i < s->count; i++) {
        const shape a = all.shapes[i] = shape_of(s, i);
        if (!rule_accepts(&all.rule, &a)) continue;
        entity *e = &all.items[all.count++];
        e->row = i;
        for (int axis = 0; axis < 3; axis++) {
            e->start[axis] = a.min[axis] - 1.001 * a.radius;
            e->end[axis] = a.max[axis] + 1.001 * a.radius;
        }
    }
    return all;
}

static void free_entities(entities *all)
{
    free(all->items);
    free(all->shapes);
}

static void test_pair(const entities *all, const entity *a, const entity *b, pair_list *found)
{
    npr_pair pair = a->row < b->row ? (npr_pair){a->row, b->row} : (npr_pair){b->row, a->row};
    if (rule_overlap(&all->rule, &all->shapes[pair.i], &all->shapes[pair.j]))
        pair_list_append(found, &pair, 1);
}

pair_list oracle_brute(const scene *s)
{
    entities all = valid_entities(s);
    const entity *end = all.items + all.count;
    pair_list found = {0};
    for (const entity *a = all.items; a < end; a++)
        for (const entity *b = a + 1; b < end; b++) test_pair(&all, a, b, &found);
    free_entities(&all);
    return found;
}

static bool bounds_meet(const entity *a, const entity *b, uint32_t axis)
{
    return (a->start[axis] <= b->end[axis]) & (b->start[axis] <= a->end[axis]);
}

/* The axis along which the fewest entities overlap the next in the list. */
static uint32_t sparsest_axis(const entities *all, uint32_t dims)
{
    uint32_t best = 0, fewest = UINT32_MAX;
    for (uint32_t axis = 0; axis < dims; axis++) {
        uint32_t overlaps = 0;
        for (uint32_t k = 1; k < all->count; k++)
            overlaps += bounds_meet(&all->items[k - 1], &all->items[k], axis);
        if (overlaps < fewest) {
            fewest = overlaps;
            best = axis;
        }
    }
    return best;
}

/* Renames the axes of the bounds, so that this one comes first. */
static void put_first(entities *all, uint32_t first_axis)
{
    for (entity *e = all->items; e < all->items + all->count; e++) {
        const entity old = *e;
        for (uint32_t axis = 0; axis < 3; axis++) {
            e->start[axis] = old.start[(first_axis + axis) % 3];
            e->end[axis] = old.end[(first_axis + axis) % 3];
        }
    }
}

static int compare_starts(const void *a, const void *b)
{
    double left = ((const entity *)a)->start[0], right = ((const entity *)b)->start[0];
    return (left > right) - (left < right);
}

pair_list oracle_sweep(const scene *s)
{
    entities all = valid_entities(s);
    put_first(&all, sparsest_axis(&all, s->dims));
    qsort(all.items, all.count, sizeof(entity), compare_starts);
    const entity *end = all.items + all.count;
    pair_list found = {0};
    for (const entity *a = all.items; a < end; a++) {
        for (const entity *b = a + 1; b < end && b->start[0] <= a->end[0]; b++) {
            unsigned axes = bounds_meet(a, b, 1) + bounds_meet(a, b, 2);
            if (axes == 2) test_pair(&all, a, b, &found);
        }
    }
    free_entities(&all);
    pair_list_sort(&found);
    return found;
}

/* ---- Filters and two sets ------------------------------------------------------------------- */

static uint32_t label(const uint32_t *labels, uint32_t row, uint32_t otherwise)
{
    return labels ? labels[row] : otherwise;
}

bool oracle_share_a_key(const scene *a, const scene *b, npr_pair pair)
{
    for (size_t m = 0; m < a->key_count; m++) {
        const uint32_t key = a->keys[(size_t)pair.i * a->key_count + m];
        for (size_t n = 0; n < b->key_count; n++)
            if (key != NPR_NO_KEY && key == b->keys[(size_t)pair.j * b->key_count + n]) return true;
    }
    return false;
}

static bool filters_allow(const scene *a, const scene *b, npr_pair pair)
{
    return !oracle_share_a_key(a, b, pair) &&
           label(a->groups, pair.i, 0) == label(b->groups, pair.j, 0) &&
           label(a->categories, pair.i, ~0U) & label(b->masks, pair.j, ~0U) &&
           label(a->masks, pair.i, ~0U) & label(b->categories, pair.j, ~0U);
}

/* The rows of the scene, then those of its `against`. */
static scene both_sets(const scene *s)
{
    const uint32_t more = s->against ? s->against->count : 0;
    scene both = scene_like(s, s->count + more);
    for (uint32_t i = 0; i < s->count; i++) scene_copy_row(&both, i, s, i);
    for (uint32_t j = 0; j < more; j++) scene_copy_row(&both, s->count + j, s->against, j);
    return both;
}

static pair_list swept_pairs(const scene *s)
{
    const scene *second = s->against ? s->against : s;
    pair_list found = {0};
    for (npr_pair pair = {0}; pair.i < s->count; pair.i++) {
        for (pair.j = s->against ? 0 : pair.i + 1; pair.j < second->count; pair.j++)
            if (swept_time(s, pair) <= 1 && filters_allow(s, second, pair))
                pair_list_append(&found, &pair, 1);
    }
    return found;
}

pair_list oracle_pairs(const scene *s)
{
    if (is_swept(s)) return swept_pairs(s);
    scene both = both_sets(s);
    bool brute = both.count <= LARGEST_BRUTE_COUNT || rule_of(s).periodic;
    pair_list found = brute ? oracle_brute(&both) : oracle_sweep(&both);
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

pair_list oracle_entries(const scene *s, const npr_request *request)
{
    pair_list found = oracle_pairs(s);
    const bool is_full = request->lists == NPR_LISTS_FULL;
    if (s->against || !(is_full || (request->oriented_by_id && s->ids))) return found;
    for (uint64_t k = found.count; k-- > 0;) {
        const npr_pair reversed = {found.pairs[k].j, found.pairs[k].i};
        if (is_full)
            pair_list_append(&found, &reversed, 1);
        else if (s->ids[reversed.i] < s->ids[reversed.j])
            found.pairs[k] = reversed;
    }
    pair_list_sort(&found);
    return found;
}

uint64_t oracle_count(const scene *s)
{
    pair_list found = oracle_pairs(s);
    const uint64_t count = found.count;
    pair_list_free(&found);
    return count;
}

bool oracle_crosses_a_face(const scene *s, const npr_pair *pairs, uint64_t count)
{
    const rule r = rule_of(s);
    for (uint64_t k = 0; k < count; k++) {
        shape a = shape_of(s, pairs[k].i), b = shape_of(s->against ? s->against : s, pairs[k].j);
        npr_shift shift = rule_shift(&r, &a, &b);
        if (shift.periods[0] || shift.periods[1] || shift.periods[2]) return true;
    }
    return false;
}
