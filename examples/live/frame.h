/* One instant of the world, with what the search found in it. A picture comes from one frame, so
 * its colours belong to its positions however long a search takes. */
#ifndef LIVE_FRAME_H
#define LIVE_FRAME_H

#include "settings.h"
#include "world.h"

#include <nearpairs.h>

typedef struct Hit {
    uint32_t body; /* NO_BODY if the ray met none. */
    float distance;
} Hit;

typedef struct Frame {
    World world;
    Settings settings; /* Those that took effect. */
    char note[160];    /* Why they are not those asked for, or empty. */
    npr_device_info device;

    const npr_pair *pairs; /* Valid until the next search starts: for a step, not for drawing. */
    uint64_t pair_count, tests, possible_pairs;
    bool in_pair[MAX_BODIES];
    Hit hits[MAX_RAYS]; /* The first of each ray. */
    npr_method method;
    Vec2 cell_size; /* Of the smallest bodies' grid. Zero for other methods. */
    double broad_phase_ms;
} Frame;

#endif
