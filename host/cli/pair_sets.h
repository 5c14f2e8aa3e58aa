/* Compares two results pair by pair, with none of the library's code. */
#ifndef NEARPAIRS_PAIR_SETS_H
#define NEARPAIRS_PAIR_SETS_H

#include <nearpairs.h>

typedef struct shifted_pair {
    npr_pair pair;
    npr_shift shift;
} shifted_pair;

typedef struct pair_set {
    /* Each a shifted_pair or, without shifts, only an npr_pair. They are in order of i, j and the
     * shift, and the caller frees them. */
    void *items;
    size_t count;
    bool has_shifts;
} pair_set;

typedef struct pair_difference {
    uint64_t missing, extra; /* A repeated pair is extra. */
    shifted_pair first;      /* The lowest that is either. */
} pair_difference;

/* Makes a sorted copy. `shifts` may be NULL. False if memory runs out. */
bool pair_set_from(const npr_pair *pairs, const npr_shift *shifts, size_t count, pair_set *out);

/* Likewise. The ids that `verify` gives are below UINT32_MAX, which stands for any other. */
bool pair_set_from_contacts(const npr_contact *contacts, size_t count, pair_set *out);

pair_difference pair_set_compare(const pair_set *expected, const pair_set *found);

#endif
