#include "memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_abort(void *memory)
{
    if (memory) return memory;
    fputs("the tests ran out of memory\n", stderr);
    abort();
}

void *zeroed_array(size_t count, size_t item_bytes)
{
    return or_abort(count ? calloc(count, item_bytes) : calloc(1, 1));
}

void *resized_array(void *array, size_t count, size_t item_bytes)
{
    return or_abort(realloc(array, count * item_bytes));
}

void *copied_array(const void *array, size_t count, size_t item_bytes)
{
    return array ? memcpy(zeroed_array(count, item_bytes), array, count * item_bytes) : NULL;
}

void *allocate_aligned(void *user, size_t bytes, size_t alignment)
{
    (void)user;
#ifdef _WIN32
    return or_abort(_aligned_malloc(bytes, alignment));
#else
    return or_abort(aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment));
#endif
}

void release_aligned(void *user, void *memory, size_t bytes)
{
    (void)user, (void)bytes;
#ifdef _WIN32
    _aligned_free(memory);
#else
    free(memory);
#endif
}
