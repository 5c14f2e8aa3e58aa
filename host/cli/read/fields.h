/* Splits text into records and fields. Lines end in LF, CRLF or CR; a quoted field may hold
 * delimiters, line ends and doubled quotes. */
#ifndef NEARPAIRS_FIELDS_H
#define NEARPAIRS_FIELDS_H

#include "columns.h"

typedef struct text_cursor {
    const char *at, *end;
    uint32_t line;
} text_cursor;

typedef struct record {
    text_cursor start;
    span text;       /* The whole record, less a comment's mark. */
    bool is_comment; /* A comment has no fields. */
    bool has_bad_quote;
    size_t count;             /* Every field, also those that do not fit in `fields`. */
    size_t filled;            /* Up to the last field that is not empty. */
    span fields[MAX_COLUMNS]; /* Without padding or outer quotes. */
} record;

text_cursor cursor_over(span text);

/* The next record that is not empty, or false at the end. A `delimiter` of ' ' means any run of
 * spaces and tabs. */
bool record_next(text_cursor *cursor, char delimiter, record *out);

/* How many of `fields` are worth looking at. */
static inline size_t record_width(const record *row)
{
    return row->filled < MAX_COLUMNS ? row->filled : MAX_COLUMNS;
}

#endif
