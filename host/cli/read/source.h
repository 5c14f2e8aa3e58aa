/* A source yields frames of shapes one at a time, whatever the file's format. Readers never print
 * or exit. */
#ifndef NEARPAIRS_SOURCE_H
#define NEARPAIRS_SOURCE_H

#include "box.h"
#include "names.h"
#include "stream.h"

#include <nearpairs.h>
#include <stdio.h>

/* One of `count` even pieces of the rows. With a count of zero, it is all of them. */
typedef struct slice {
    uint32_t index, count;
} slice;

/* The first row of the slice, or with a `step` of 1, of the next. */
static inline uint64_t slice_start(slice piece, uint64_t step, uint64_t rows)
{
    const uint64_t index = piece.index + step;
    const uint64_t count = piece.count ? piece.count : 1;
    return rows / count * index + rows % count * index / count;
}

typedef struct read_options {
    const char *columns; /* Names separated by commas, or NULL. */
    uint32_t dims;       /* Zero means what the file has. */
    bool boxes;
    bool has_radius;
    bool allow_missing; /* An empty cell is a NaN, in place of an error. */
    double radius;
    row_kind rows;
    slice piece;      /* Only .npy files are read in slices. */
    bool are_queries; /* Other options describe such a file, and messages name those. */
} read_options;

static inline const char *columns_option(const read_options *options)
{
    return options->are_queries ? "--query-columns" : "--columns";
}

static inline const char *radius_options(const read_options *options)
{
    return options->are_queries ? "--within" : "--radius or --cutoff";
}

enum { LONGEST_ID = 255, LABEL_BYTES = 48, WARNING_BYTES = 200 };

/* Where in its file an entity came from. */
typedef struct row_origin {
    long double frame_key; /* Wide enough to keep 64-bit time stamps apart. */
    size_t id_offset;      /* Into frame.id_text. */
    uint32_t row;
    uint32_t line; /* From 1; zero in a binary file, or past 2^32 lines. */
} row_origin;

/* Its pointers are valid until the source is next called. */
typedef struct frame {
    uint64_t index;
    bool is_last;
    char label[LABEL_BYTES]; /* What the file calls this frame; empty if the file has no frames. */
    /* In an open world, whatever `box` says. Rays and matrices are the rows of `centres[0]`. */
    npr_shapes shapes;
    world_box box;
    const row_origin *origins;   /* One for each entity, or NULL. */
    const char *id_text;         /* NULL if the file has no ids. */
    const char *assumed_columns; /* Such as "x,y,z,r", if nothing named them; otherwise NULL. */
} frame;

/* Only where the file has ids. */
static inline const char *frame_id(const frame *data, size_t row)
{
    return data->id_text + data->origins[row].id_offset;
}

/* A format puts this first in its own state. Every source has at least one frame, which may be
 * empty; `next` is not called after the last. Of a frame that is not wanted, only the index, the
 * label and `is_last` need be set. */
typedef struct source source;
struct source {
    bool (*next)(source *self, bool is_wanted, frame *out, failure *why);
    void (*destroy)(source *self);
    char warning[WARNING_BYTES]; /* What may be wrong with a file that could be opened, or empty. */
};

/* Recognises the format by content; `path` only helps to name one that is not read. `in` stays open
 * while the source is in use. Messages do not name the file. NULL on failure. */
source *source_open(byte_stream *in, const char *path, const read_options *options, failure *why);

#endif
