/* Rows in memory, as a source of frames. A reader sets `columns`, perhaps `type`, and adds rows. */
#ifndef NEARPAIRS_TABLE_H
#define NEARPAIRS_TABLE_H

#include "columns.h"

typedef struct table_row {
    double values[MAX_VALUES]; /* In the order of column_map.values. */
    long double frame_key;
    span id;
    uint64_t line; /* Zero in a binary file. */
} table_row;

typedef struct table {
    source base;
    column_map columns;
    npr_type type; /* float64, unless every value of the file is a float32. */
    double radius;
    float single_radius;
    size_t count;
    char *values;
    row_origin *origins;
    size_t value_room, origin_room; /* In bytes. */
    FILE *ids;                      /* Grows `id_text`. */
    char *id_text;
    size_t id_bytes, next_id_offset;
    size_t next_row;
    uint64_t next_frame;
} table;

typedef bool (*table_filler)(byte_stream *in, const read_options *options, table *rows,
                             failure *why);

/* A source of the rows that `fill` reads from a whole file, after which `in` is closed. NULL on
 * failure. */
source *table_open(table_filler fill, byte_stream *in, const read_options *options, failure *why);

/* NULL on failure. */
table *table_create(const read_options *options, failure *why);

/* NULL is allowed. */
void table_destroy(table *rows);

/* Empties it, and keeps its memory. */
void table_clear(table *rows);

bool table_add(table *rows, const table_row *row, failure *why);

/* Groups the rows into frames, keeping their order within each. */
bool table_finish(table *rows, failure *why);

/* After table_finish. */
frame table_next_frame(table *rows);

#endif
