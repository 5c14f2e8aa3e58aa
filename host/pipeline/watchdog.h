/* Keeping each launch of a traversal too short for a display's watchdog: see kernels/sinks/stop.h.
 */
#ifndef NPR_WATCHDOG_H
#define NPR_WATCHDOG_H

#include "task.h"

/* The most overlap tests for one launch, or zero if there is no limit. */
static inline uint64_t tests_per_launch(const Engine *engine)
{
    return is_gpu_profile(engine) ? UINT64_C(1000) * engine->tuning.launch_tests : 0;
}

/* Raises the limit on tests in `search` by that of so many launches. It only ever rises, since the
 * counters add up all launches. */
void npr_allow_tests(const Engine *engine, SearchArguments *search, uint32_t launches);

/* Runs a traversal's kernel once for each of the pass's launches. */
void npr_launch_in_parts(const Chain *chain, KernelId kernel, uint32_t groups,
                         SearchArguments *search);

/* Sets `launches` for the search's next frame. True if this one has to run again: the task then has
 * more launches. */
bool npr_note_launches(const Engine *engine, Task *task, const Counters *counters,
                       uint32_t *launches);

#endif
