/* Decides which columns of a table hold what: by --columns, by the file's names, or by width. */
#ifndef NEARPAIRS_COLUMNS_H
#define NEARPAIRS_COLUMNS_H

#include "source.h"
#include "span.h"

#define NO_COLUMN SIZE_MAX

enum { MAX_COLUMNS = 1024, MAX_VALUES = 16 };

/* What follows the first point in a row's values. Rays and matrices have SIZE_GIVEN. */
typedef enum size_kind { SIZE_GIVEN, SIZE_RADIUS, SIZE_DIAMETER, SIZE_MAX_CORNER } size_kind;

typedef struct column_map {
    uint32_t dims;
    size_kind size;
    size_t count;
    size_t values[MAX_VALUES];
    size_t id, frame;    /* Either may be NO_COLUMN. */
    const char *assumed; /* The list that the width stood for, or NULL if there were names. */
} column_map;

typedef struct column_header {
    size_t width;      /* At most MAX_COLUMNS. */
    size_t indent;     /* Leading columns that are empty in every row. */
    const span *names; /* `width` of them, or NULL. */
    const span *units; /* Likewise. */
} column_header;

/* How many columns a value of --columns names. */
size_t columns_listed(const char *list);

bool columns_choose(const column_header *header, const read_options *options, column_map *map,
                    failure *why);

#endif
