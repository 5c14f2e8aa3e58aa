/* How fast each backend has run the same work. */
#ifndef LIVE_METERS_H
#define LIVE_METERS_H

#include "frame.h"

/* Running means over about the last second in which the backend was in use. */
typedef struct Meter {
    uint32_t frames; /* Zero until it has been measured. */
    double frame_ms, broad_phase_ms;
} Meter;

/* Starts as zeros. */
typedef struct Meters {
    Meter of[BACKEND_COUNT];
    Settings settings; /* Of the last frame. */
} Meters;

/* Counts a frame that came `frame_ms` after the last. Other work clears every meter. */
void measure_frame(Meters *meters, const Frame *frame, double frame_ms);

#endif
