#include "query_oracle.h"

#include "memory.h"
#include "query_rule.h"

#include <stdlib.h>

void answers_append(answers *list, answer one)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->count + 64;
        list->items = resized_array(list->items, list->capacity, sizeof one);
    }
    list->items[list->count++] = one;
}

static int compare_answers(const void *first, const void *second)
{
    const answer *a = first, *b = second;
    if (a->query != b->query) return a->query < b->query ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

void answers_sort(answers *list)
{
    if (list->count) qsort(list->items, list->count, sizeof(answer), compare_answers);
}

void answers_free(answers *list)
{
    free(list->items);
    *list = (answers){0};
}

typedef struct candidate {
    uint32_t row;
    verdict verdict;
} candidate;

/* Keeps the `most` of least rank, in order. Rows come in rising order, so the lower wins a tie. */
static uint32_t insert_by_rank(candidate *best, uint32_t count, uint32_t most, candidate next)
{
    uint32_t place = count;
    for (; place > 0 && next.verdict.rank < best[place - 1].verdict.rank; place--)
        best[place] = best[place - 1];
    best[place] = next;
    return count < most ? count + 1 : most;
}

static bool filters_allow(const scene *s, const query *q, uint32_t row)
{
    return row != q->excluded && q->group == (s->groups ? s->groups[row] : 0) &&
           q->mask & (s->categories ? s->categories[row] : UINT32_MAX);
}

answers oracle_answers(const scene *s, const batch *b)
{
    const rule r = rule_of(s);
    const uint32_t most = b->kind == NPR_QUERY_FIRST_HIT ? 1 : b->k;
    shape *shapes = zeroed_array(s->count, sizeof *shapes);
    bool *valid = zeroed_array(s->count, sizeof *valid);
    candidate *found = zeroed_array(s->count, sizeof *found);
    for (uint32_t row = 0; row < s->count; row++) {
        shapes[row] = shape_of(s, row);
        valid[row] = rule_accepts(&r, &shapes[row]);
    }

    answers all = {0};
    for (uint32_t i = 0; i < b->count; i++) {
        const query q = batch_query(b, i);
        const question asked = question_of(s, b, &q);
        uint32_t count = 0;
        for (uint32_t row = 0; row < s->count; row++) {
            if (!valid[row] || !filters_allow(s, &q, row)) continue;
            const candidate next = {row, query_rule_judge(&r, &asked, &shapes[row])};
            if (!next.verdict.found) continue;
            if (most)
                count = insert_by_rank(found, count, most, next);
            else
                found[count++] = next;
        }
        for (uint32_t n = 0; n < count; n++)
            answers_append(&all, (answer){i, found[n].row, found[n].verdict.distance});
    }
    free(shapes);
    free(valid);
    free(found);
    return all;
}
