/* How every part of the command reports an error: fill a `failure` and return false. */
#ifndef NEARPAIRS_FAILURE_H
#define NEARPAIRS_FAILURE_H

#include <stdbool.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef enum exit_status {
    STATUS_OK = 0,
    STATUS_DIFFERENT = 1, /* Two backends disagree. */
    STATUS_INPUT = 2,     /* Bad usage, or a file that cannot be read or written. */
    STATUS_RESOURCE = 3,  /* A device failed, or is not there. */
    STATUS_MEMORY = 4     /* Memory ran out. The process exits with STATUS_RESOURCE. */
} exit_status;

typedef struct failure {
    exit_status status;
    char message[16384]; /* Room for a kernel compiler's log. */
} failure;

void failure_set(failure *why, exit_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* Puts the place where it happened, and a colon, before the message. */
void failure_locate(failure *why, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each is false, so that `return FAIL(...)` reports and returns. */
#define FAIL_WITH(why, status, ...) (failure_set(why, status, __VA_ARGS__), false)
#define FAIL(why, ...) FAIL_WITH(why, STATUS_INPUT, __VA_ARGS__)
#define FAIL_NO_MEMORY(why) FAIL_WITH(why, STATUS_MEMORY, "out of memory")
#define FAIL_AT(why, ...) (failure_locate(why, __VA_ARGS__), false)

#endif
