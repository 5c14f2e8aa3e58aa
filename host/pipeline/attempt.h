/* The commands of one attempt at a search, at the room that it has. */
#ifndef NPR_ATTEMPT_H
#define NPR_ATTEMPT_H

#include "search_state.h"

/* Finds the pairs of the task's pass, sorts them, makes what else the request asks for, and fetches
 * the tally. It ends with the delivery's fence. */
npr_status npr_attempt(Engine *engine, SearchState *state);

#endif
