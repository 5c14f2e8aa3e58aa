/* A driver's functions, looked up at run time so that the command starts where there is none. */
#ifndef NEARPAIRS_SYMBOLS_H
#define NEARPAIRS_SYMBOLS_H

#include "failure.h"

#include <stddef.h>

typedef struct symbol {
    const char *name;
    void **function;
} symbol;

/* Sets each `*function`. The library stays open. */
bool symbols_load(const char *library, const symbol *symbols, size_t count, failure *why);

#endif
