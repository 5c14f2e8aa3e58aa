/* Times one input on one setup. The engine is opened for it and closed again, so every cold start
 * is real, and the process holds one engine's memory at a time. */
#ifndef NEARPAIRS_MEASURE_H
#define NEARPAIRS_MEASURE_H

#include "sweep.h"

/* What two setups must agree on. */
typedef struct answer {
    uint64_t pairs, checksum;           /* Of the last frame. The checksum is zero with --count. */
    uint64_t began, ended;              /* Likewise. */
    uint64_t total_pairs, total_events; /* Over the timed frames. */
} answer;

typedef struct measurement {
    const setup *which;
    const input_frame *item;
    const options *chosen;
    npr_device_info info;
    answer found;
    double cold_ms;   /* Opening the engine, and the warm-up frame. */
    double *frame_ms; /* The caller's room for `chosen->timed_frames`, in the order run. */
    double *caller_wall_ms, *caller_cpu_ms; /* Likewise; filled with --async. */
    bool *within_margin;                    /* Likewise; filled with --margin. */
    npr_result fastest;                     /* The statistics of the fastest frame. */
} measurement;

/* The caller sets `which`, `item`, `chosen` and the arrays, and zeroes the rest. Fails with
 * STATUS_DIFFERENT if two frames of the same shapes disagree, or a margin changes the last one. */
bool measure(measurement *self, failure *why);

#endif
