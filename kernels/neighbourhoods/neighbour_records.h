/* What the host tells a traversal of neighbourhoods. As in records.h, nothing needs padding. */
#ifndef NPR_NEIGHBOUR_RECORDS_H
#define NPR_NEIGHBOUR_RECORDS_H

#include "../records.h"

#define MAX_BINS 4096

/* What becomes of each entity's neighbours. */
enum { TO_LENGTHS, TO_LISTS, TO_HISTOGRAM, TO_CALLBACK };

typedef struct {
    uint32_t sink;
    uint32_t entries_per_pair;
    uint32_t sorted, shifts, distances;
    uint32_t nearest;       /* Unless zero, a list has at most this many. */
    float widening;         /* Of the square of the farthest, to hold the next entity's nearest. */
    uint32_t is_in_cursors; /* Lengths or starts follow MAX_SHARES totals, as in csr_lists.h. */
    uint32_t is_repeat;     /* A first pass has counted the tests and the hits. */
    uint32_t usual_length;  /* Of a list, as far as it is worth prefetching. */
    uint32_t bin_count;
    float bins_per_unit;
} NeighbourSpec;

#if ON_HOST

/* One thread's memory for one list. The last two may be NULL. */
typedef struct {
    uint32_t *rows;
    void *distances;
    int32_t *shifts;
} NeighbourArrays;

typedef struct {
    /* Room for `count` entries, which keeps those that are there. No rows if there is none. */
    NeighbourArrays (*reserve)(void *user, uint32_t thread, uint32_t count);
    /* False to stop. */
    bool (*deliver)(void *user, uint32_t thread, uint32_t row, uint32_t count);
    void *user;
} NeighbourCallback;

#endif

#endif
