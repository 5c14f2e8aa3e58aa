/* A source yields frames of shapes one at a time, whatever the file's format. Readers never print
 * or exit. */
#ifndef NEARPAIRS_SOURCE_H
#define NEARPAIRS_SOURCE_H

#include "failure.h"

#include <nearpairs.h>
#include <stdio.h>

typedef struct read_options {
    const char *columns; /* Names separated by commas, or NULL. */
    uint32_t dims;       /* Zero means what the file has. */
    bool boxes;
    bool has_radius;
    bool allow_missing; /* An empty cell is a NaN, in place of an error. */
    double radius;
} read_options;

enum { LONGEST_ID = 255 }; /* In bytes. */

/* Where in its file an entity came from. */
typedef struct row_origin {
    long double frame_key; /* Wide enough to keep 64-bit time stamps apart. */
    size_t id_offset;      /* Into frame.id_text. */
    uint32_t row;
    uint32_t line; /* From 1; zero in a binary file. */
} row_origin;

/* Its pointers are valid until the source is next called. */
typedef struct frame {
    uint64_t index;
    bool is_last;
    char label[48]; /* What the file calls this frame; empty if the file has no frames. */
    npr_shapes shapes;
    const row_origin *origins; /* One for each entity, or NULL. */
    const char *id_text;       /* NULL if the file has no ids. */
} frame;

/* Only where the file has ids. */
static inline const char *frame_id(const frame *data, size_t row)
{
    return data->id_text + data->origins[row].id_offset;
}

/* What may be wrong with a file that can still be read. */
typedef enum warning_kind { WARNING_COLUMN_NUMBERS, WARNING_ROUNDING, WARNING_KINDS } warning_kind;

enum { WARNING_BYTES = 200 };

/* A format puts this first in its own state. Every source has at least one frame, which may be
 * empty; `next` is not called after the last. */
typedef struct source source;
struct source {
    bool (*next)(source *self, frame *out, failure *why);
    void (*destroy)(source *self);
    char warnings[WARNING_KINDS][WARNING_BYTES]; /* The first of each kind on opening, or empty. */
};

/* Recognises the format by content. `stream` stays open while the source is in use. Messages do
 * not name the file. NULL on failure. */
source *source_open(FILE *stream, const read_options *options, failure *why);

#endif
