/* A frame's figures in words, for the dashboard and for standard output. */
#ifndef LIVE_READOUT_H
#define LIVE_READOUT_H

#include "meters.h"

enum { ENTITIES, PAIRS, TESTS, POSSIBLE, TESTED, METHOD, BACKEND, TIME, READOUT_LINES };

typedef struct Readout {
    char values[READOUT_LINES][32];
    char status[80]; /* The scene's own line, or empty. */
} Readout;

extern const char *const readout_labels[READOUT_LINES];
extern const char *const backend_names[BACKEND_COUNT];

Readout read_frame(const Frame *frame);

void print_readout(const Frame *frame, const Meters *meters);

#endif
