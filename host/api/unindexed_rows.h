/* Pairs between two sets, of which one is large and has had a few edits.
 *
 * That set's index is searched as it stands, and the pairs of the rows that it no longer describes
 * are dropped. Those rows are copied to a small set of their own, which is searched too. Both are
 * plain searches, so they serve every kind of shape, world and method. */
#ifndef NPR_UNINDEXED_ROWS_H
#define NPR_UNINDEXED_ROWS_H

#include "objects.h"

/* False if a plain search would be quicker, or has something to report. The pairs are in the
 * memory of the search's helpers. */
bool npr_know_pairs_between(npr_search *search, npr_set *const *sets, KnownPairs *known);

#endif
