/* What a column's name means, as this field's programs spell it. */
#ifndef NEARPAIRS_NAMES_H
#define NEARPAIRS_NAMES_H

#include "span.h"

/* What the rows of a table are, which decides what its names can mean. */
typedef enum row_kind { ROWS_OF_SHAPES, ROWS_OF_RAYS, ROWS_OF_MATRICES } row_kind;

/* The roles before ROLE_RADIUS come in threes, one for each axis. */
typedef enum column_role {
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_MIN_X,
    ROLE_MIN_Y,
    ROLE_MIN_Z,
    ROLE_MAX_X,
    ROLE_MAX_Y,
    ROLE_MAX_Z,
    ROLE_DIRECTION_X,
    ROLE_DIRECTION_Y,
    ROLE_DIRECTION_Z,
    ROLE_RADIUS,
    ROLE_DIAMETER,
    ROLE_GREATEST_T,
    ROLE_ELEMENT, /* Of a matrix: the one role that many columns share, in order of rank. */
    ROLE_ID,
    ROLE_FRAME,
    ROLE_NONE
} column_role;

typedef struct column_name {
    column_role role;
    size_t rank; /* Of two columns with one role, the lower rank is the one meant. */
    span unit;   /* Empty if the name has none. */
} column_name;

column_name name_parse(span text, row_kind rows);

/* Whether the names include an x and a y, of a point, or else four elements of a matrix. */
bool names_are_usable(const span *names, size_t count, row_kind rows);

/* Such as "mm" or "[furlong]". */
bool is_unit(span text);

span unit_without_brackets(span text);

#endif
