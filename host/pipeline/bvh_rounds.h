/* Giving a BVH on a GPU only the rounds of keys that it needs: see kernels/bvh/rounds.h.
 *
 * A round takes about fifteen launches even when it has no work, and most scenes need one. So a
 * build has as many as that index has ever needed, or all if it is the first. If they prove too
 * few, the traversal gives up, and the BVH is built again from its own shapes. */
#ifndef NPR_BVH_ROUNDS_H
#define NPR_BVH_ROUNDS_H

#include "task.h"

/* Takes note of what the traversed BVH needed, if any. True if it needs npr_rebuild_bvh. */
bool npr_note_rounds(const Engine *engine, const Task *task, const Counters *counters);

npr_status npr_rebuild_bvh(Engine *engine, Task *task);

/* Before a traversal that cannot give up, builds its BVH again unless that had every round. */
npr_status npr_complete_rounds(Engine *engine, Task *task);

#endif
