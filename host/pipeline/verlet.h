/* Margins: a set's index of padded shapes, and the candidates that a search keeps from it. */
#ifndef NPR_VERLET_H
#define NPR_VERLET_H

#include "storage.h"

typedef struct {
    Storage storage;
    uint64_t generations[2]; /* Of the indexes that they came from; zero if there are none. */
    bool are_fresh;       /* The current search has scanned. */
} Candidates;

/* Updates a set that has a margin. `previous` is the layout of its last update, if that succeeded.
 */
npr_status npr_track_set(Engine *engine, Index *index, const Source *source,
                         const Layout *previous);

/* Brings ARRAY_BY_ROW up to date, in one of the task's sets that has a margin. */
npr_status npr_restore_rows(Engine *engine, Task *task, Index *index);

/* Pads a set that has done without its margin, if the task's other set is padded. */
npr_status npr_restore_margins(Engine *engine, Task *task);

/* If the task has a margin, makes room for the candidates that go with `pairs` pairs, memory
 * allowing. */
npr_status npr_reserve_candidates(Engine *engine, const Task *task, Candidates *candidates,
                                  uint64_t pairs);

/* Fills the task's pairs and tally: by a scan, or from the candidates if its sets are padded. */
npr_status npr_scan_or_sift(Engine *engine, Task *task, Candidates *candidates);

/* True if the tally is of a sifting that had not all candidates. */
bool npr_lacks_candidates(const Counters *counters);

/* Readies another attempt after such a tally: indexes again a set that has left its margin, or
 * makes room for the candidates. If they are more than `most`, or than memory or the pass's
 * `max_pairs` allow, the sets do without their margin for some updates. */
npr_status npr_renew_candidates(Engine *engine, Task *task, const Counters *counters,
                                Candidates *candidates, uint64_t most);

/* Makes the search's next attempt scan for candidates again. */
void npr_discard_candidates(Candidates *candidates);

/* After a device has failed, nothing that was kept can be trusted. */
void npr_forget_candidates(const Task *task, Candidates *candidates);

#endif
