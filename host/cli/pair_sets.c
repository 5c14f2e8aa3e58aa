#include "pair_sets.h"

#include <stdlib.h>
#include <string.h>

static int by_i_then_j(const void *left, const void *right)
{
    const npr_pair *a = left;
    const npr_pair *b = right;
    if (a->i != b->i) return a->i < b->i ? -1 : 1;
    return (a->j > b->j) - (a->j < b->j);
}

static int by_pair_then_shift(const void *left, const void *right)
{
    const shifted_pair *a = left;
    const shifted_pair *b = right;
    int order = by_i_then_j(&a->pair, &b->pair);
    for (size_t k = 0; k < 3 && order == 0; k++)
        order = (a->shift.periods[k] > b->shift.periods[k]) -
                (a->shift.periods[k] < b->shift.periods[k]);
    return order;
}

bool pair_set_from(const npr_pair *pairs, const npr_shift *shifts, size_t count, pair_set *out)
{
    *out = (pair_set){0};
    if (count == 0) return true;
    const size_t item_bytes = shifts ? sizeof(shifted_pair) : sizeof(npr_pair);
    void *items = calloc(count, item_bytes);
    if (!items) return false;
    *out = (pair_set){items, count, shifts != NULL};
    if (shifts)
        for (size_t k = 0; k < count; k++)
            ((shifted_pair *)items)[k] = (shifted_pair){pairs[k], shifts[k]};
    else
        memcpy(items, pairs, count * item_bytes);
    qsort(items, count, item_bytes, shifts ? by_pair_then_shift : by_i_then_j);
    return true;
}

static uint32_t narrowed(uint64_t id)
{
    return id < UINT32_MAX ? (uint32_t)id : UINT32_MAX;
}

bool pair_set_from_contacts(const npr_contact *contacts, size_t count, pair_set *out)
{
    *out = (pair_set){0};
    if (count == 0) return true;
    npr_pair *pairs = calloc(count, sizeof *pairs);
    if (!pairs) return false;
    *out = (pair_set){.items = pairs, .count = count};
    for (size_t k = 0; k < count; k++)
        pairs[k] = (npr_pair){narrowed(contacts[k].a), narrowed(contacts[k].b)};
    qsort(pairs, count, sizeof *pairs, by_i_then_j);
    return true;
}

static shifted_pair item_at(const pair_set *set, size_t k)
{
    if (k == set->count) return (shifted_pair){0};
    if (set->has_shifts) return ((const shifted_pair *)set->items)[k];
    return (shifted_pair){.pair = ((const npr_pair *)set->items)[k]};
}

pair_difference pair_set_compare(const pair_set *expected, const pair_set *found)
{
    pair_difference difference = {0};
    for (size_t e = 0, f = 0; e < expected->count || f < found->count;) {
        const shifted_pair wanted = item_at(expected, e);
        const shifted_pair given = item_at(found, f);
        int order = e == expected->count ? 1 : -1;
        if (e < expected->count && f < found->count) order = by_pair_then_shift(&wanted, &given);
        if (order != 0 && difference.missing + difference.extra == 0)
            difference.first = order < 0 ? wanted : given;
        difference.missing += order < 0;
        difference.extra += order > 0;
        e += order <= 0;
        f += order >= 0;
    }
    return difference;
}
