/* Host memory from the caller's allocator, and buffers counted against the memory limit. */
#ifndef NPR_MEMORY_H
#define NPR_MEMORY_H

#include "engine.h"

/* NULL on failure, with the message set. */
void *npr_allocate(Engine *engine, uint64_t bytes);

/* `memory` may be NULL. */
void npr_release(Engine *engine, void *memory, uint64_t bytes);

/* The bytes that the limit, and the device's size, leave for more buffers. */
uint64_t npr_memory_left(const Engine *engine);

/* What bounds npr_memory_left, for messages. */
const char *npr_memory_bound(const Engine *engine);

uint64_t npr_largest_buffer(const Engine *engine);

/* Replaces a buffer with one of `bytes`; the contents are lost. It is empty after a failure. */
npr_status npr_buffer_resize(Engine *engine, Buffer *buffer, uint64_t bytes, MemoryKind kind);

void npr_buffer_release(Engine *engine, Buffer *buffer);

#endif
