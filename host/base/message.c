#include "message.h"

#include <stdarg.h>
#include <stdio.h>

void npr_explain(Message *message, const char *format, ...)
{
    if (!message) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
}
