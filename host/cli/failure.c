#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void failure_set(failure *why, exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    why->status = status;
}

void failure_locate(failure *why, const char *format, ...)
{
    failure place;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place.message, sizeof place.message, format, arguments);
    va_end(arguments);
    failure cause = *why;
    failure_set(why, cause.status, "%s: %s", place.message, cause.message);
}
