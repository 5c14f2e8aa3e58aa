/* Chunks that will never fit in memory together are found a range of entities at a time.
 *
 * Lists and sorted pairs go by ranges of rows, after one pass that counts them. Pairs in no order
 * go by ranges of sorted positions, which between them make just the tests of one pass. */
#ifndef NPR_CHUNK_RANGES_H
#define NPR_CHUNK_RANGES_H

#include "search_state.h"

static inline bool is_in_ranges(const Task *task)
{
    return task->pass.partial || task->owners.end;
}

/* The count past which a first attempt can stop, since ranges of positions will follow. Or zero. */
uint64_t npr_most_before_ranges(const Engine *engine, const SearchState *state);

/* Makes room for the next attempt, and gives it a range unless all the pairs then fit. They are
 * `total`, or more if that is not exact. */
npr_status npr_plan_ranges(Engine *engine, SearchState *state, uint64_t total, bool is_exact);

/* False if the range's pairs did not fit: the task then has a narrower one. */
bool npr_note_range(SearchState *state, const Counters *counters);

/* Gives the task its next range, or returns false after the last. */
bool npr_next_range(SearchState *state);

#endif
