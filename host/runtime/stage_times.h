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

/* A device's queued command whose time goes to a stage. */
typedef struct {
    void *events[2];   /* The runtime's own. */
    StageTimes *times; /* NULL if the time is no longer wanted. */
    npr_stage stage;
    uint64_t number;
} TimedCommand;

#define MAX_TIMED 512 /* Commands in flight beyond these go untimed. */

typedef struct {
    uint64_t commands; /* Numbers these, events, and all else that needs its place in the queue. */
    uint32_t count;
    TimedCommand queued[MAX_TIMED];
} TimedCommands;

struct Engine;
struct Chain;

/* Begins a frame, with all times zero. */
void npr_restart_times(struct Engine *engine, StageTimes *times, uint64_t workload);

/* The entry for the events of a device's next command, or NULL if that is not to be timed. */
TimedCommand *npr_time_command(const struct Chain *chain);

/* Adds up the times of the first `commands`, which are over. `take_time` gets the engine's device.
 * It releases the entry's events, and returns their time if that is still wanted. */
void npr_collect_times(struct Engine *engine, uint64_t commands,
                       double (*take_time)(void *device, const TimedCommand *timed));

#endif
