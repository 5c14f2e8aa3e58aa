/* Decimal text to the nearest double, by fast_float. With the C library's strtod, converting the
 * numbers would take most of the time to read a file. */
#ifndef NEARPAIRS_DECIMAL_H
#define NEARPAIRS_DECIMAL_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* False unless the whole text is a number as C writes it, with no leading plus. Past the range of a
 * double, the value is infinite or zero. */
bool decimal_to_double(const char *first, const char *end, double *value);

#ifdef __cplusplus
}
#endif

#endif
