/* A Verlet list, which the API calls a margin. A set indexes its shapes with a skin around each,
 * and a search keeps the pairs of those as candidates. While no shape leaves its skin, a frame only
 * filters the candidates.
 *
 * The host never waits to learn whether a shape has left. It assumes that none has, and if the
 * counters say otherwise, it builds the index again from the set's own copy of the shapes. */
#ifndef NPR_VERLET_H
#define NPR_VERLET_H

#include "storage.h"
#include "task.h"

typedef struct {
    Storage storage;
    uint64_t generations[2]; /* Of the indexes that they came from; zero if there are none. */
    bool are_fresh;          /* The current search has traversed the indexes. */
} Candidates;

/* Updates a set that has a margin. `previous` is its last update's layout, if that succeeded. */
npr_status npr_update_with_skin(Engine *engine, Index *index, const Source *source,
                                const Layout *previous);

/* Makes the next update build the index again. */
void npr_retire_skin(Index *index);

/* Brings ARRAY_BY_ROW up to date, in an index that has a margin. `times` may be NULL. */
npr_status npr_restore_rows(Engine *engine, StageTimes *times, Index *index);

/* Gives its skin back to a set that has done without, if the task's other set has one. */
npr_status npr_restore_skins(Engine *engine, Task *task);

/* Waits for the check of the task's sets' displacements, and builds again an index whose shapes
 * have left their skins. The wait uses `event`. */
npr_status npr_settle_skins(Engine *engine, Task *task, Event *event);

/* With a margin, makes room for the candidates that go with `pairs` pairs, memory allowing. */
npr_status npr_reserve_candidates(Engine *engine, const Task *task, Candidates *candidates,
                                  uint64_t pairs);

/* Gives the sink the task's pairs: from the candidates if its sets have skins, or by traversal. */
npr_status npr_find_hits(Engine *engine, Task *task, Candidates *candidates,
                         const SinkBuffers *sink);

/* True if the counters are from filtering candidates that were stale or incomplete. */
bool npr_lacks_candidates(const Counters *counters);

/* Readies another attempt after such counters: indexes again a set that has left its skin, or makes
 * room for the candidates. If they are more than `most`, or than memory or the sink's `max_pairs`
 * allow, the sets do without their skins for some updates. */
npr_status npr_renew_candidates(Engine *engine, Task *task, const Counters *counters,
                                Candidates *candidates, uint64_t most);

/* Makes the search's next attempt find the candidates again. */
void npr_discard_candidates(Candidates *candidates);

/* Discards the sets' indexes too, which cannot be trusted after a device has failed. */
void npr_discard_verlet_lists(const Task *task, Candidates *candidates);

#endif
