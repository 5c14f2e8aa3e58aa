/* Searches frames, one at a time, in the background. Only broad_phase.c calls nearpairs. */
#ifndef LIVE_BROAD_PHASE_H
#define LIVE_BROAD_PHASE_H

#include "frame.h"

typedef struct Backend {
    npr_context *context; /* NULL until it is first used. */
    npr_device_info device;
    npr_search *pairs, *rays;
    npr_set *set;
    npr_set_options set_options;
} Backend;

/* Starts as zeros, but for the name. */
typedef struct Finder {
    const char *device_name; /* As npr_context_options.device. */
    Backend backends[BACKEND_COUNT];
    char opencl_failure[160]; /* Once it is set, the C path stands in. */
} Finder;

/* Starts to search the frame's world, and notes in the frame any setting that it cannot follow.
 * False, after a message, if the C path fails. */
bool start_search(Finder *finder, Frame *frame, Settings wanted);

/* NPR_OK once the frame holds its results, and NPR_PENDING until then. Anything else is a failure
 * of the C path, and comes after a message. */
npr_status finish_search(Finder *finder, Frame *frame, bool wait);

/* A search may be in flight. */
void close_finder(Finder *finder);

#endif
