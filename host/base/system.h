/* The operating system's clock, allocator and dynamic loader. */
#ifndef NPR_SYSTEM_H
#define NPR_SYSTEM_H

#include "nearpairs.h"

/* From a clock that never steps back. */
double npr_now_ms(void);

/* For about this long, and perhaps a scheduler's tick more. */
void npr_sleep_ms(double ms);

/* The default allocator. */
npr_allocator npr_system_allocator(void);

/* A shared library, or NULL. It is never closed, since drivers do not survive unloading. */
void *npr_open_library(const char *name);

/* A function of such a library, and where a struct keeps its address. */
typedef struct {
    const char *name;
    size_t offset;
} Symbol;

/* Fills in the struct. False if one is missing. */
bool npr_find_symbols(void *library, const Symbol *symbols, size_t count, void *functions);

/* Call it between polls of a device, in a wait that began at `start_ms`. */
void npr_pause_between_polls(double start_ms);

#endif
