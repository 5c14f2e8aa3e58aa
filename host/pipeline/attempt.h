/* One attempt at a search: its stages, in order, at the room that it has. */
#ifndef NPR_ATTEMPT_H
#define NPR_ATTEMPT_H

#include "search_state.h"

/* Runs the stages that the request needs, queues the download of the counters, and records the
 * search's event. */
npr_status npr_attempt(Engine *engine, SearchState *state);

#endif
