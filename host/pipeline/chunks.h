/* Cutting fetched outputs into the caller's chunks. */
#ifndef NPR_CHUNKS_H
#define NPR_CHUNKS_H

#include "search_state.h"

/* The largest count of a chunk. */
uint64_t npr_chunk_capacity(const npr_request *request);

/* Calls the callback with all that the last attempt found, or until the search is cancelled. */
npr_status npr_deliver_chunks(Engine *engine, const SearchState *state);

#endif
