/* One instant of the world, with what the search found in it. A picture comes from one frame, so
 * its colours belong to its positions however long a search takes. */
#ifndef LIVE_FRAME_H
#define LIVE_FRAME_H

#include "drift.h"

#include <nearpairs.h>

typedef struct Frame {
    World world;
    Settings settings; /* Those that took effect. */
    char note[160];    /* Why they are not those asked for, or empty. */
    npr_device_info device;

    bool overlaps[MAX_CIRCLES];
    SDL_FPoint cell_size; /* Zero for brute force. */
    uint64_t pairs, tests, possible_pairs;
    double broad_phase_ms;
} Frame;

#endif
