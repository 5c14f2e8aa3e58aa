/* What a column's name means, as this field's programs spell it. */
#ifndef NEARPAIRS_NAMES_H
#define NEARPAIRS_NAMES_H

#include "span.h"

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
    ROLE_RADIUS,
    ROLE_DIAMETER,
    ROLE_ID,
    ROLE_FRAME,
    ROLE_NONE
} column_role;

typedef struct column_name {
    column_role role;
    size_t rank; /* Of two columns with one role, the lower rank is the one meant. */
    span unit;   /* Empty if the name has none. */
} column_name;

column_name name_parse(span text);

/* Whether the names include an x and a y, of a centre or a corner. */
bool names_have_axes(const span *names, size_t count);

/* Such as "mm" or "[furlong]". */
bool is_unit(span text);

span unit_without_brackets(span text);

#endif
