/* A file that appears whole or not at all: it is written beside its place and then renamed. Pipes,
 * devices and standard output are written directly. At most two are open at a time, and a zeroed
 * one is safe to discard. */
#ifndef NEARPAIRS_OUTPUT_H
#define NEARPAIRS_OUTPUT_H

#include "failure.h"

#include <stdint.h>
#include <stdio.h>

typedef struct output {
    FILE *stream;
    const char *name;
    bool is_npy; /* By the name; anything else is CSV. */
    bool is_terminal;
    char *target; /* Where the file goes on commit; NULL when it is written directly. */
    char *draft;  /* Where it is until then. */
} output;

bool output_open(output *self, const char *path, failure *why);
bool output_write(output *self, const void *bytes, size_t count, failure *why);

/* Every header has the same length, so a later one can overwrite an earlier one. `type` is NumPy's,
 * such as "f4"; the byte order is the host's. */
bool output_npy_header(output *self, const char *type, uint64_t rows, size_t columns, failure *why);

/* Only where `target` is set. */
bool output_rewind(output *self, failure *why);

bool output_commit(output *self, failure *why);

/* Removes what was not committed. Always call it last. */
void output_discard(output *self);

/* In any letter case. */
bool has_extension(const char *path, const char *extension);

/* Whether two paths lead to one regular file. */
bool is_same_file(const char *a, const char *b);

#endif
