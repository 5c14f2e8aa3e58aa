#include "pair_list.h"

#include "memory.h"

#include <stdlib.h>
#include <string.h>

void pair_list_append(pair_list *list, const npr_pair *pairs, uint64_t count)
{
    if (count == 0) return;
    if (list->count + count > list->capacity) {
        list->capacity = 2 * (list->count + count);
        list->pairs = resized_array(list->pairs, list->capacity, sizeof *pairs);
    }
    memcpy(list->pairs + list->count, pairs, count * sizeof *pairs);
    list->count += count;
}

uint64_t pair_rank(npr_pair pair)
{
    return (uint64_t)pair.i << 32 | pair.j;
}

static int compare_pairs(const void *a, const void *b)
{
    uint64_t left = pair_rank(*(const npr_pair *)a), right = pair_rank(*(const npr_pair *)b);
    return (left > right) - (left < right);
}

void pair_list_sort(pair_list *list)
{
    if (list->count) qsort(list->pairs, list->count, sizeof *list->pairs, compare_pairs);
}

void pair_list_free(pair_list *list)
{
    free(list->pairs);
    *list = (pair_list){0};
}
