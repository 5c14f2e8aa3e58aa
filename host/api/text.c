/* The library's strings: messages, names and its version. */
#include "base/numbers.h"
#include "objects.h"

#define QUOTED(number) #number
#define DIGITS(macro) QUOTED(macro)

const char *npr_version(void)
{
    return DIGITS(NPR_VERSION_MAJOR) "." DIGITS(NPR_VERSION_MINOR) "." DIGITS(NPR_VERSION_PATCH);
}

const char *npr_stage_name(npr_stage stage)
{
    static const char *const names[] = {"upload",   "plan",   "keys",  "sort",
                                        "gather",   "cells",  "scan",  "order",
                                        "download", "events", "lists", "margin"};
    return (unsigned)stage < LENGTH(names) ? names[stage] : NULL;
}

const char *npr_message(const npr_context *context)
{
    return context ? context->engine.message.text
                   : "there is no context: it is NULL, or there was no memory for one";
}
