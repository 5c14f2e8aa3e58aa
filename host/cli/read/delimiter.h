/* Finds a text table's delimiter and width from its first rows of numbers. */
#ifndef NEARPAIRS_DELIMITER_H
#define NEARPAIRS_DELIMITER_H

#include "fields.h"

/* In order of preference. */
#define DELIMITERS "\t;|, "

enum { SAMPLED_ROWS = 1000 };

typedef struct dialect {
    char delimiter;
    size_t votes;  /* Sampled rows of numbers with `fields` fields. Zero if there are none. */
    size_t fields; /* Including empty ones at the end. */
    size_t width;  /* Without the columns at the end that are always empty. */
    size_t indent; /* Columns at the start that are always empty. */
} dialect;

dialect dialect_detect(span text);

size_t record_count_numbers(const record *row);

#endif
