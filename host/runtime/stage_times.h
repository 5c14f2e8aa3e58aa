/* The time that each stage took in an update or a search.
 *
 * Timing a device's commands slows a short frame by a third. So only some frames are timed, and in
 * the others each stage that runs reports what it took in the latest that was. */
#ifndef NPR_STAGE_TIMES_H
#define NPR_STAGE_TIMES_H

#include "nearpairs.h"

typedef struct {
    double ms[NPR_STAGE_SLOTS];
    double recent_ms[NPR_STAGE_SLOTS]; /* Zero for a stage that has yet to be timed. */
    uint64_t workload;                 /* Frames that differ in this say nothing of each other. */
    uint32_t frames;                   /* Of this workload. */
    bool is_timed;                     /* The current frame. */
} StageTimes;

struct Engine;

/* Begins a frame, with all times zero. */
void npr_restart_times(struct Engine *engine, StageTimes *times, uint64_t workload);

/* True if a device is to time the next command of this stage. Otherwise the stage has its time.
 * `times` may be NULL. */
bool npr_wants_time(const struct Engine *engine, StageTimes *times, npr_stage stage);

#endif
