/* An allocator that counts its calls and its blocks, and can fail on request. */
#ifndef TESTS_COUNTING_ALLOCATOR_H
#define TESTS_COUNTING_ALLOCATOR_H

#include <nearpairs.h>

typedef struct allocation_counts {
    uint64_t calls;
    uint64_t failing_call; /* Counted from 1; zero means none. */
    int64_t live_blocks, live_bytes;
} allocation_counts;

extern allocation_counts allocations;

/* The configuration's options with that allocator. Clears the counts. */
npr_context_options counted_options(void);

void destroy_without_leaks(npr_context *context);

/* True if the planned failure happened, in which case it must have been reported. */
bool failure_was_reported(const npr_context *context, npr_status status);

#endif
