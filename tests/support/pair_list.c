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

/* A stable counting sort by one byte of the rank. */
static void sort_by_byte(const npr_pair *from, npr_pair *to, uint64_t count, int shift)
{
    uint64_t starts[257] = {0};
    for (uint64_t k = 0; k < count; k++) starts[(pair_rank(from[k]) >> shift & 255) + 1]++;
    for (int byte = 0; byte < 256; byte++) starts[byte + 1] += starts[byte];
    for (uint64_t k = 0; k < count; k++) to[starts[pair_rank(from[k]) >> shift & 255]++] = from[k];
}

/* With qsort, this takes a fifth of the tests' time. */
void pair_list_sort(pair_list *list)
{
    uint64_t bits_in_use = 0;
    for (uint64_t k = 0; k < list->count; k++) bits_in_use |= pair_rank(list->pairs[k]);
    npr_pair *spare = zeroed_array(list->count, sizeof *spare);
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(bits_in_use >> shift & 255)) continue;
        sort_by_byte(list->pairs, spare, list->count, shift);
        memcpy(list->pairs, spare, list->count * sizeof *spare);
    }
    free(spare);
}

void pair_list_free(pair_list *list)
{
    free(list->pairs);
    *list = (pair_list){0};
}
