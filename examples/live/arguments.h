/* The command line. */
#ifndef LIVE_ARGUMENTS_H
#define LIVE_ARGUMENTS_H

#include "settings.h"

typedef struct Options {
    Settings settings;
    const char *device;     /* May be NULL. */
    const char *screenshot; /* May be NULL. */
    uint32_t frames;        /* Zero runs until the user quits. */
    float zoom;
} Options;

/* Exits after --help or a mistake. */
Options parse_options(int argc, char **argv);

#endif
