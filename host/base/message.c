#include "message.h"

#include <stdarg.h>
#include <stdio.h>

void npr_explain(Message *message, const char *format, ...)
{
    if (!message) return;
    va_list arguments;
    va_start(arguments, format);
    acquire_lock(&message->lock);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    release_lock(&message->lock);
    va_end(arguments);
}
