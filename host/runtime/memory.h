/* Host memory from the caller's allocator, and buffers counted against the memory limit. */
#ifndef NPR_MEMORY_H
#define NPR_MEMORY_H

#include "runtime.h"

/* NULL on failure, with the message set. */
void *npr_allocate(Engine *engine, uint64_t bytes);

/* `memory` may be NULL. */
void npr_release(Engine *engine, void *memory, uint64_t bytes);

static inline uint64_t total_of(Bytes bytes)
{
    return bytes.of[MEMORY_WORKING] + bytes.of[MEMORY_STAGING];
}

/* The working memory that would be left after releasing `freed` and adding `staging` bytes. Staging
 * counts against the limit, but not against the device's size. */
uint64_t npr_memory_left(const Engine *engine, Bytes freed, uint64_t staging);

/* What bounds npr_memory_left, for messages. */
const char *npr_memory_bound(const Engine *engine);

uint64_t npr_largest_buffer(const Engine *engine);

/* Replaces a buffer with one of `bytes`; the contents are lost. It is empty after a failure. */
npr_status npr_buffer_resize(Engine *engine, Buffer *buffer, uint64_t bytes, MemoryKind kind);

/* Unless the buffer has `bytes`, replaces it with one that has, and a little more if it has grown
 * before. `what` is the subject of the message. */
npr_status npr_buffer_reserve(Engine *engine, Buffer *buffer, uint64_t bytes, const char *what);

/* False if this many more bytes would overfill the host's memory. A system that overcommits would
 * grant them, and kill the process later. Where the caller's allocator finds its memory is not
 * known. */
bool npr_host_has_room(const Engine *engine, uint64_t bytes);

/* On the C path, makes a working buffer at least this large, and keeps its contents, also after a
 * failure. `what` is the plural subject of the message. */
npr_status npr_buffer_grow(Engine *engine, Buffer *buffer, uint64_t bytes, const char *what);

void npr_buffer_release(Engine *engine, Buffer *buffer);

#endif
