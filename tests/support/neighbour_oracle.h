/* The right full lists of a scene, from the oracle's pairs. */
#ifndef TESTS_NEIGHBOUR_ORACLE_H
#define TESTS_NEIGHBOUR_ORACLE_H

#include "scene.h"

typedef struct neighbour {
    uint32_t row;
    npr_shift shift;
    double square, distance; /* Zero for boxes. */
} neighbour;

/* Row i has the entries from offsets[i] up to offsets[i + 1], in both orders. */
typedef struct neighbour_lists {
    const scene *scene;
    uint64_t pair_count;
    uint64_t *offsets;
    neighbour *by_row;
    neighbour *by_distance; /* By the square, with ties by row. */
} neighbour_lists;

neighbour_lists oracle_lists(const scene *s);

void neighbour_lists_free(neighbour_lists *lists);

/* Of a row's list, cut to `max_neighbours` unless that is zero. */
uint32_t list_length(const neighbour_lists *lists, uint32_t row, uint32_t max_neighbours);

/* Each pair once, in the request's bins. The caller frees it. */
uint64_t *oracle_histogram(const neighbour_lists *lists, const npr_request *request);

/* NULL if this is the list that the request asks for, to the last bit, and else what is wrong. Any
 * thread may call it. */
const char *fault_in_list(const neighbour_lists *lists, const npr_request *request,
                          const npr_neighbourhood *found);

#endif
