#include "counting_allocator.h"

#include "configuration.h"
#include "finder.h"
#include "memory.h"

#include <string.h>

allocation_counts allocations;

/* Fills the memory, so that the library cannot rely on finding zeroes. */
static void *allocate(void *user, size_t bytes, size_t alignment)
{
    allocation_counts *l = user;
    if (++l->calls == l->failing_call) return NULL;
    ck_assert(alignment > 0 && alignment <= 4096 && (alignment & (alignment - 1)) == 0);
    void *memory = allocate_aligned(NULL, bytes, alignment);
    l->live_blocks++;
    l->live_bytes += (int64_t)bytes;
    return memset(memory, 0xa5, bytes);
}

static void release(void *user, void *memory, size_t bytes)
{
    allocation_counts *l = user;
    l->live_blocks--;
    l->live_bytes -= (int64_t)bytes;
    release_aligned(NULL, memory, bytes);
}

npr_context_options counted_options(void)
{
    allocations = (allocation_counts){0};
    npr_context_options options = context_options();
    options.allocator = (npr_allocator){allocate, release, &allocations};
    return options;
}

void destroy_without_leaks(npr_context *context)
{
    npr_context_destroy(context);
    ck_assert_int_eq(allocations.live_blocks, 0);
    ck_assert_int_eq(allocations.live_bytes, 0);
}

bool failure_was_reported(const npr_context *context, npr_status status)
{
    bool failed = allocations.calls >= allocations.failing_call;
    allocations.failing_call = 0;
    expect_status(context, status, failed ? NPR_ERROR_MEMORY : NPR_OK);
    if (failed) ck_assert_str_ne(npr_message(context), "");
    return failed;
}
