#include "stage_times.h"

#include "runtime.h"

#define FIRST_FRAMES 2 /* All are timed, since the very first may scan twice, or compile. */

void npr_restart_times(Engine *engine, StageTimes *times, uint64_t workload)
{
    for (uint32_t k = 0; engine->timed && k < engine->timed->count; k++) {
        if (engine->timed->queued[k].times == times) engine->timed->queued[k].times = NULL;
    }
    if (times->workload != workload) *times = (StageTimes){.workload = workload};
    for (int stage = 0; stage < NPR_STAGE_SLOTS; stage++) {
        if (times->ms[stage] > 0) times->recent_ms[stage] = times->ms[stage];
        times->ms[stage] = 0;
    }
    const uint32_t interval = max_uint(engine->tuning.stage_times, 1);
    times->is_timed = times->frames < FIRST_FRAMES || times->frames % interval == 0;
    times->frames++;
}

TimedCommand *npr_time_command(const Chain *chain)
{
    const Engine *engine = chain->engine;
    TimedCommands *timed = engine->timed;
    StageTimes *times = chain->times;
    if (!times || !engine->tuning.stage_times) return NULL;
    const bool is_wanted = times->is_timed || times->recent_ms[chain->stage] == 0;
    if (!is_wanted || engine->is_capturing) {
        times->ms[chain->stage] = times->recent_ms[chain->stage];
        return NULL;
    }
    if (timed->count == MAX_TIMED) return NULL;
    timed->queued[timed->count] = (TimedCommand){{NULL}, times, chain->stage, ++timed->commands};
    return &timed->queued[timed->count++];
}

void npr_collect_times(Engine *engine, uint64_t commands,
                       double (*take_time)(void *device, const TimedCommand *timed))
{
    TimedCommands *timed = engine->timed;
    uint32_t over = 0;
    for (; over < timed->count && timed->queued[over].number <= commands; over++) {
        const TimedCommand *command = &timed->queued[over];
        const double ms = take_time(engine->device, command);
        if (command->times) command->times->ms[command->stage] += ms;
    }
    timed->count -= over;
    memmove(timed->queued, timed->queued + over, timed->count * sizeof *timed->queued);
}
