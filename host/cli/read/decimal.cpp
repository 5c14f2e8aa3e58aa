#include "decimal.h"

#include <fast_float/fast_float.h>

bool decimal_to_double(const char *first, const char *end, double *value)
{
    return first != end && fast_float::from_chars(first, end, *value).ptr == end;
}
