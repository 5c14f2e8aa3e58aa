/* The rows of a .npy or text file, as a source of frames. A reader sets `columns` and adds rows. */
#ifndef NEARPAIRS_TABLE_H
#define NEARPAIRS_TABLE_H

#include "columns.h"

typedef struct table_row {
    long double values[MAX_VALUES]; /* In the order of column_map.values. */
    long double frame_key;
    span id;
    uint32_t line;
} table_row;

typedef struct table {
    source base;
    column_map columns;
    float radius;
    size_t count, capacity;
    float *values;
    row_origin *origins;
    FILE *ids; /* Grows `id_text`. */
    char *id_text;
    size_t id_bytes, next_id_offset;
    size_t next_row;
    uint64_t next_frame;
} table;

/* NULL on failure. */
table *table_create(const read_options *options, failure *why);

bool table_add(table *rows, const table_row *row, failure *why);

/* Groups the rows into frames, keeping their order within each. */
bool table_finish(table *rows, failure *why);

#endif
