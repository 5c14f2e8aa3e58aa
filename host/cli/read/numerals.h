/* Numbers as programs and spreadsheets write them. */
#ifndef NEARPAIRS_NUMERALS_H
#define NEARPAIRS_NUMERALS_H

#include "span.h"

typedef struct number {
    double value; /* Correctly rounded. */
    char mark;    /* The decimal mark: '.', ',' or zero for none. */
} number;

/* Takes a decimal point or comma, E or Fortran's D, a Unicode minus, nan and inf. */
bool number_parse(span text, number *out);

/* The `value` that `text` was parsed to, with the digits that a 64-bit integer loses in a double.
 */
long double number_widen(span text, double value);

/* Whether the mark could as well separate thousands, as in 1,234. */
bool number_may_be_grouped(span text);

/* An empty cell, or a word for one such as NA or #N/A. */
bool number_is_missing(span text);

/* A number, a missing one, or one with a typing error: anything that a title would not be. */
bool number_resembles(span text);

#endif
