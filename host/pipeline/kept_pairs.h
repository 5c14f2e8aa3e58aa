/* The pairs within a set that has sleeping entities, which last from one search to the next.
 *
 * A search drops the pairs of the rows that were edited since the last, and finds theirs again,
 * usually in the BVHs that single queries use. The difference between the two is the frame's
 * events. So its cost follows the edits, and no pair of two unedited entities is tested. The marks
 * only say when keeping pairs will pay: it is the edits that decide what is tested, so no mark can
 * cost a pair.
 */
#ifndef NPR_KEPT_PAIRS_H
#define NPR_KEPT_PAIRS_H

#include "contact_graph.h"
#include "index.h"

typedef struct {
    uint64_t generation; /* Differs after every change. Zero if no pairs are kept. */
    uint64_t previous;   /* The generation that the events lead from, or zero. */
    PairList began, ended;
    ContactGraph graph;
    PairList sorted, toggles; /* The same pairs in order, and the events that those still lack. */
    PairList next_sorted, found, lost, spare; /* Working memory. */
    Index changed;                            /* A BVH of the edited rows. */
    bool was_searched;                        /* Since the set's edits were opened. */
    uint32_t searches_until_retry;
} KeptPairs;

/* Past this many changed rows, it is quicker to search the whole set. */
static inline uint32_t most_changes(uint32_t rows)
{
    return rows / 16 + 16;
}

typedef struct {
    npr_set *set;
    npr_search *search; /* For which the pairs are wanted. */
    uint32_t cancels;
    uint64_t *tests; /* Those made are added here. */
} Renewal;

/* Puts in `found`, each with i < j, the pairs of all rows or else of the changed ones. */
typedef npr_status (*PairFinder)(const Renewal *renewal, bool all_rows);

/* The PairFinder for shapes with no displacements, in a set whose queries use its own space. */
npr_status npr_find_in_forest(const Renewal *renewal, bool all_rows);

/* Brings the pairs up to date with the set's edits. False if it keeps none,
 * because that would not pay, or because anything went wrong that a whole search should report. */
bool npr_renew_kept_pairs(const Renewal *renewal, PairFinder find);

/* Gives `sorted` the events that it lacks. */
npr_status npr_sort_kept_pairs(Engine *engine, KeptPairs *kept);

uint64_t npr_bytes_of_kept_pairs(const KeptPairs *kept);

void npr_release_kept_pairs(Engine *engine, KeptPairs *kept);

#endif
