/* Reads what comes before a text table's rows: titles, comments, names and units. A line that
 * might be a damaged row is never passed over as a title. */
#ifndef NEARPAIRS_PREAMBLE_H
#define NEARPAIRS_PREAMBLE_H

#include "delimiter.h"

typedef struct preamble {
    dialect format;
    record names, units; /* `filled` is zero where there is none. */
    text_cursor body;
    bool may_be_column_numbers; /* The first row is 0,1,2,... and is read as an entity. */
} preamble;

/* Where the options list the columns, names that cannot be understood are no error. */
bool preamble_read(span text, const read_options *options, preamble *out, failure *why);

#endif
