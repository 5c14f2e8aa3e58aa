/* Comparing what a search gave with the oracle. A failure names the first difference. */
#ifndef TESTS_RESULTS_H
#define TESTS_RESULTS_H

#include "pair_list.h"
#include "scene.h"

/* Fails unless `found` holds the oracle's pairs for the scene. With `sorted`, they must be in its
 * order too. */
void expect_pairs(const scene *s, const npr_pair *found, uint64_t count, bool sorted);

/* Fails unless the result has the count, pairs, lists, shifts and distances that the request asks
 * for, to the last bit, and no array that it does not ask for. */
void expect_result(const scene *s, npr_request request, const npr_result *result);

/* The same check on output that comes in chunks. Set the first two members and zero the rest. */
typedef struct audit {
    const scene *scene;
    npr_request request;
    pair_list entries; /* An entry of a list is the pair of its row and the neighbour. */
    uint32_t rows;
    char fault[200];
} audit;

/* A chunk callback. At a fault it stops the search, since failing would jump out of the library. */
bool audit_chunk(void *user, const npr_chunk *chunk);

void audit_finish(audit *a, const npr_result *result);

#endif
