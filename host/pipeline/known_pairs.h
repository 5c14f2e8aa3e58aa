/* The stages of a search whose pairs are known before it begins, and so has no traversal: see
 * api/edited_search.h. They run on the host, in place of the scan and of the history's kernels. */
#ifndef NPR_KNOWN_PAIRS_H
#define NPR_KNOWN_PAIRS_H

#include "search_state.h"

/* The room for pairs and events with which the first attempt will succeed. */
uint64_t npr_room_for_known_pairs(const SearchState *state);

/* Fills the sink and its counters, as a scan would. */
npr_status npr_copy_known_pairs(Engine *engine, SearchState *state);

/* For pairs that follow their history: writes the events and the previous slots. */
npr_status npr_write_known_events(Engine *engine, SearchState *state);

#endif
