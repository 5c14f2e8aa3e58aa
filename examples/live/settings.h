/* What the options and the keys choose. */
#ifndef LIVE_SETTINGS_H
#define LIVE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { MIN_CIRCLES = 100, MAX_CIRCLES = 1000000, MAX_CELL_SIZE = 8 };

/* The C path searches on the window's thread, which brute force would hold for too long. */
enum { MAX_BRUTE_CIRCLES = 10000 };

typedef struct Settings {
    uint32_t count;
    float cell_size; /* Zero lets the library choose. */
    bool opencl;
    bool brute;
    bool paused;
} Settings;

#endif
