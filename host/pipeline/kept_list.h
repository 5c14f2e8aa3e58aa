/* A Verlet list that the caller reads: request.candidates. It is an ordinary result, found from the
 * shapes with their skins, and handed over again for as long as those serve. */
#ifndef NPR_KEPT_LIST_H
#define NPR_KEPT_LIST_H

#include "search_state.h"

/* Waits to learn whether a shape has left its skin, and if so builds its index again. Sets `serves`
 * if the search's last result is still the answer to its request. */
npr_status npr_check_kept_list(Engine *engine, SearchState *state, bool *serves);

/* Takes note of a search that has ended, whose result then says whether it is a new list. */
void npr_keep_list(SearchState *state, bool was_served);

#endif
