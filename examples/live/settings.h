/* What the options and the keys choose. */
#ifndef LIVE_SETTINGS_H
#define LIVE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_CELL_SIZE = 8 };

/* The C path searches on the window's thread, which brute force would hold for too long. */
enum { MAX_BRUTE_BODIES = 10000 };

typedef enum BackendKind { ONE_THREAD, ALL_CORES, OPENCL, BACKEND_COUNT } BackendKind;

typedef struct Settings {
    const struct Scene *scene;
    uint32_t count;
    float cell_size; /* Zero lets the library choose. */
    BackendKind backend;
    bool brute;
    bool paused;
} Settings;

#endif
