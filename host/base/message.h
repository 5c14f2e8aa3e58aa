/* Failing with a status, and a message that names the cause. */
#ifndef NPR_MESSAGE_H
#define NPR_MESSAGE_H

#include "lock.h"
#include "nearpairs.h"

typedef struct {
    Lock lock;        /* Single queries can fail on several threads at once. */
    char text[16384]; /* Room for a compiler's log. */
} Message;

/* Sets the text. `message` may be NULL. */
#if defined(__MINGW32__) && !defined(__clang__)
__attribute__((format(gnu_printf, 2, 3)))
#elif defined(__GNUC__)
__attribute__((format(printf, 2, 3)))
#endif
void npr_explain(Message *message, const char *format, ...);

#define FAIL_WITH(message, status, ...) (npr_explain(message, __VA_ARGS__), (status))

/* Returns from the calling function on failure. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        npr_status tried = (call);                                                                 \
        if (tried != NPR_OK) return tried;                                                         \
    } while (0)

#endif
