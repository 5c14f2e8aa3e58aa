/* What a result says besides its pairs. */
#ifndef NPR_RESULT_H
#define NPR_RESULT_H

#include "storage.h"
#include "task.h"

/* The counts of a whole scan. Fails if an entity is invalid and is not to be skipped. */
npr_status npr_report_counters(Engine *engine, const Task *task, const Counters *counters,
                               bool within_margin, npr_result *result);

/* Times and memory. `history` may be NULL. */
void npr_report_statistics(const Task *task, const npr_history *history, npr_result *result);

void npr_report_storage(const Storage *storage, npr_result *result);

/* Refuses the entity that a plan on the host names, as a search would. */
npr_status npr_check_plan(Engine *engine, const Layout *layout, const Plan *plan,
                          bool skip_invalid);

#endif
