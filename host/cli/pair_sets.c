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

bool pair_set_from(const npr_pair *pairs, size_t count, pair_set *out)
{
    *out = (pair_set){0};
    if (count == 0) return true;
    out->pairs = calloc(count, sizeof *pairs);
    if (!out->pairs) return false;
    out->count = count;
    memcpy(out->pairs, pairs, count * sizeof *pairs);
    qsort(out->pairs, count, sizeof *pairs, by_i_then_j);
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
    out->pairs = calloc(count, sizeof *out->pairs);
    if (!out->pairs) return false;
    out->count = count;
    for (size_t k = 0; k < count; k++)
        out->pairs[k] = (npr_pair){narrowed(contacts[k].a), narrowed(contacts[k].b)};
    qsort(out->pairs, count, sizeof *out->pairs, by_i_then_j);
    return true;
}

pair_difference pair_set_compare(const pair_set *expected, const pair_set *found)
{
    pair_difference difference = {0};
    for (size_t e = 0, f = 0; e < expected->count || f < found->count;) {
        int order = e == expected->count ? 1 : -1;
        if (e < expected->count && f < found->count)
            order = by_i_then_j(&expected->pairs[e], &found->pairs[f]);
        if (order != 0 && difference.missing + difference.extra == 0)
            difference.first = order < 0 ? expected->pairs[e] : found->pairs[f];
        difference.missing += order < 0;
        difference.extra += order > 0;
        e += order <= 0;
        f += order >= 0;
    }
    return difference;
}
