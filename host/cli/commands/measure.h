/* Times one input on one engine, and prints the figures. */
#ifndef NEARPAIRS_MEASURE_H
#define NEARPAIRS_MEASURE_H

#include "engine.h"

typedef struct measurement {
    const input_frame *item;
    const options *chosen;
    engine finder;
    double cold_ms;   /* Opening the engine and the warm-up frame. */
    double *frame_ms; /* `chosen->timed_frames` of them, in the order run. */
    double min_ms, median_ms;
    npr_result fastest; /* Its stage times belong with `min_ms`. */
    uint64_t checksum;  /* Zero with --count. */
} measurement;

/* Fails with STATUS_DIFFERENT if two frames disagree. Always release `out` afterwards. */
bool measure(const engine_choice *choice, const input_frame *item, const options *chosen,
             measurement *out, failure *why);

void measurement_release(measurement *self);

void measurement_print(const measurement *self);
json_t *measurement_json(const measurement *self);

#endif
