/* A growing list of pairs. Zeroed, it is empty. */
#ifndef TESTS_PAIR_LIST_H
#define TESTS_PAIR_LIST_H

#include <nearpairs.h>

typedef struct pair_list {
    npr_pair *pairs;
    uint64_t count, capacity;
} pair_list;

void pair_list_append(pair_list *list, const npr_pair *pairs, uint64_t count);

/* By i, then j. */
void pair_list_sort(pair_list *list);

void pair_list_free(pair_list *list);

/* A number that orders pairs by i, then j. */
uint64_t pair_rank(npr_pair pair);

#endif
