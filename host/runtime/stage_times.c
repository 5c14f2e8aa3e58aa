#include "stage_times.h"

#include "runtime.h"

#define FIRST_FRAMES 2 /* All are timed, since the very first may scan twice, or compile. */

void npr_restart_times(Engine *engine, StageTimes *times, uint64_t workload)
{
    if (is_on_device(engine)) engine->runtime->drop_times(engine, times);
    if (times->workload != workload) *times = (StageTimes){.workload = workload};
    for (int stage = 0; stage < NPR_STAGE_SLOTS; stage++) {
        if (times->ms[stage] > 0) times->recent_ms[stage] = times->ms[stage];
        times->ms[stage] = 0;
    }
    const uint32_t interval = max_uint(engine->tuning.stage_times, 1);
    times->is_timed = times->frames < FIRST_FRAMES || times->frames % interval == 0;
    times->frames++;
}

bool npr_wants_time(const Engine *engine, StageTimes *times, npr_stage stage)
{
    if (!times || !engine->tuning.stage_times) return false;
    if (times->is_timed || times->recent_ms[stage] == 0) return true;
    times->ms[stage] = times->recent_ms[stage];
    return false;
}
