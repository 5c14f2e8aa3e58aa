/* Compares two results pair by pair, with none of the library's code. */
#ifndef NEARPAIRS_PAIR_SETS_H
#define NEARPAIRS_PAIR_SETS_H

#include <nearpairs.h>

typedef struct pair_set {
    npr_pair *pairs; /* By i, then j. The caller frees them. */
    size_t count;
} pair_set;

typedef struct pair_difference {
    uint64_t missing, extra; /* A repeated pair is extra. */
    npr_pair first;          /* The lowest that is either. */
} pair_difference;

/* Makes a sorted copy. False if memory runs out. */
bool pair_set_from(const npr_pair *pairs, size_t count, pair_set *out);

/* Likewise. The ids that `verify` gives are below UINT32_MAX, which stands for any other. */
bool pair_set_from_contacts(const npr_contact *contacts, size_t count, pair_set *out);

pair_difference pair_set_compare(const pair_set *expected, const pair_set *found);

#endif
