/* Searches of an edited set that do not build its index again, on the C path.
 *
 * The pairs are worked out before the search begins: within a set from those that it keeps
 * (pipeline/kept_pairs.h), and between two from the index as it stands and the rows that it lacks
 * (unindexed_rows.h). The search's later stages then read the edit table in place of an index.
 * Whatever is unusual, such as an invalid entity or a lack of memory, is left to a plain search. */
#ifndef NPR_EDITED_SEARCH_H
#define NPR_EDITED_SEARCH_H

#include "objects.h"

/* Sets the search's task and returns true, or else leaves all to a plain search. The request's
 * history has been checked. */
bool npr_prepare_edited_search(npr_search *search, npr_set *set, const npr_request *request,
                               uint32_t cancels);

#endif
