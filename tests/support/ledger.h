/* An allocator that counts its calls and its blocks, and can fail on request. */
#ifndef TESTS_LEDGER_H
#define TESTS_LEDGER_H

#include <nearpairs.h>

typedef struct ledger {
    uint64_t calls;
    uint64_t failing_call; /* Counted from 1; zero means none. */
    int64_t live_blocks, live_bytes;
} ledger;

extern ledger books;

/* The configuration's options with that allocator. Clears the books. */
npr_context_options counted_options(void);

void destroy_without_leaks(npr_context *context);

/* True if the planned failure happened, in which case it must have been reported. */
bool failure_was_reported(const npr_context *context, npr_status status);

#endif
