/* What a request's outputs need, and how they reach the host. */
#ifndef NPR_OUTPUTS_H
#define NPR_OUTPUTS_H

#include "search_state.h"

/* Of a search whose request and task are set. */
Needs npr_needs_of(const Engine *engine, const SearchState *state);

/* The pairs that the next attempt could store. */
uint64_t npr_room_of(const Engine *engine, const SearchState *state);

bool npr_scans_into_callers_buffer(const Engine *engine, const npr_request *request);

/* An empty buffer if this request has no such store, though an earlier one may have left it. */
const Buffer *npr_store_in_use(const SearchState *state, Store store);

static inline void *store_at(const SearchState *state, Store store)
{
    return address_of(npr_store_in_use(state, store));
}

/* The rows whose lists the current attempt makes. */
Range npr_listed_rows(const Task *task);

/* Where the host reads these, or NULL if the request has none or leaves them on the device. */
const Counters *npr_counters_of(const SearchState *state);
void *npr_output_of(const SearchState *state, Store output);

/* Queues the download of the counters, and of as much of each output as is likely to be there. */
npr_status npr_fetch_ahead(Engine *engine, SearchState *state);

/* Queues the rest, once the counters have come. */
npr_status npr_fetch_outputs(Engine *engine, SearchState *state);

#endif
