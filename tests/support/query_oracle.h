/* The right answers to queries, by trying every entity. Invalid entities are never found. */
#ifndef TESTS_QUERY_ORACLE_H
#define TESTS_QUERY_ORACLE_H

#include "batch.h"

typedef struct answer {
    uint32_t query, row;
    double distance; /* Zero for the kinds that have none. */
} answer;

/* A growing list. Zeroed, it is empty. */
typedef struct answers {
    answer *items;
    uint64_t count, capacity;
} answers;

void answers_append(answers *list, answer one);

/* By query, then row. */
void answers_sort(answers *list);

void answers_free(answers *list);

/* By query, and then by row, except that the nearest come nearest first. */
answers oracle_answers(const scene *s, const batch *b);

#endif
