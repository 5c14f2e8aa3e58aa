/* Falling back on a BVH where NPR_METHOD_AUTO has built a grid, and it proves wasteful.
 *
 * The host never waits to learn that. The scan audits itself (kernels/grid/audit.h) and gives up,
 * and the search runs again with a BVH. For the next few updates the BVH is built in advance, and
 * the scan hands over to it or not, as each audit decides. */
#ifndef NPR_FALLBACK_H
#define NPR_FALLBACK_H

#include "task.h"

/* Decides whether a task for pairs is audited, and what its scan then does. The two sets may be the
 * same. Without `may_give_up`, a scan that has no BVH to hand over to goes on. */
npr_status npr_plan_fallback(Task *task, npr_set *first, npr_set *second, bool may_give_up);

/* Takes note of a wasteful scan. True if it gave up, and needs npr_prepare_fallback. */
bool npr_note_audit(const Task *task, const Counters *counters);

/* Builds the BVH for the next attempt. If there is no memory for it, that scan goes on. */
npr_status npr_prepare_fallback(Task *task);

#endif
