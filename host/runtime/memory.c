#include "memory.h"

#include "base/numbers.h"
#include "base/system.h"

#include <inttypes.h>

/* For less than this, it would cost too much to ask the system how much memory is left. */
#define LARGE_BYTES (UINT64_C(64) << 20)

void *npr_allocate(Engine *engine, uint64_t bytes)
{
    const npr_allocator *allocator = &engine->allocator;
    size_t alignment = engine->device ? PAGE_BYTES : CACHE_LINE_BYTES;
    void *memory = bytes == (size_t)bytes
                       ? allocator->allocate(allocator->user, (size_t)bytes, alignment)
                       : NULL;
    if (!memory)
        npr_explain(message_of(engine), "could not allocate %" PRIu64 " bytes of host memory",
                    bytes);
    return memory;
}

void npr_release(Engine *engine, void *memory, uint64_t bytes)
{
    if (memory) engine->allocator.release(engine->allocator.user, memory, (size_t)bytes);
}

static bool device_is_the_bound(const Engine *engine)
{
    return engine->info.memory_bytes && engine->info.memory_bytes < engine->memory_limit;
}

uint64_t npr_memory_left(const Engine *engine, Bytes freed, uint64_t staging)
{
    uint64_t held = total_of(engine->memory_held) - total_of(freed) + staging;
    uint64_t left = engine->memory_limit - smaller(held, engine->memory_limit);
    uint64_t device = engine->info.memory_bytes;
    uint64_t on_device = engine->memory_held.of[MEMORY_WORKING] - freed.of[MEMORY_WORKING];
    return device ? smaller(left, device - smaller(on_device, device)) : left;
}

const char *npr_memory_bound(const Engine *engine)
{
    return device_is_the_bound(engine) ? "the device's memory" : "the memory limit";
}

uint64_t npr_largest_buffer(const Engine *engine)
{
    return engine->info.largest_buffer_bytes ? engine->info.largest_buffer_bytes : UINT64_MAX;
}

npr_status npr_buffer_resize(Engine *engine, Buffer *buffer, uint64_t bytes, MemoryKind kind)
{
    TRY(refuse_in_capture(engine, "allocate"));
    npr_buffer_release(engine, buffer);
    if (bytes == 0) return NPR_OK;
    Buffer fresh = {.bytes = bytes, .kind = kind};
    TRY(engine->runtime->allocate(engine, &fresh));
    *buffer = fresh;
    engine->memory_held.of[kind] += bytes;
    return NPR_OK;
}

npr_status npr_buffer_reserve(Engine *engine, Buffer *buffer, uint64_t bytes, const char *what)
{
    if (bytes <= buffer->bytes) return NPR_OK;
    const uint64_t left = npr_memory_left(engine, (Bytes){{[MEMORY_WORKING] = buffer->bytes}}, 0);
    const uint64_t room = smaller(left, npr_largest_buffer(engine));
    if (bytes > room) {
        return FAIL(engine, NPR_ERROR_MEMORY, "%s need %" PRIu64 " bytes, and %s leaves %" PRIu64,
                    what, bytes,
                    room < left ? "the device's largest buffer" : npr_memory_bound(engine), room);
    }
    const bool is_roomy = buffer->bytes && bytes <= room / 4;
    return npr_buffer_resize(engine, buffer, bytes + (is_roomy ? bytes / 8 : 0), MEMORY_WORKING);
}

bool npr_host_has_room(const Engine *engine, uint64_t bytes)
{
    return bytes < LARGE_BYTES || engine->allocator.allocate != npr_system_allocator().allocate ||
           bytes <= npr_host_memory_left();
}

npr_status npr_buffer_grow(Engine *engine, Buffer *buffer, uint64_t bytes, const char *what)
{
    if (bytes <= buffer->bytes) return NPR_OK;
    const uint64_t left = npr_memory_left(engine, (Bytes){{0}}, 0);
    if (bytes > left) {
        return FAIL(engine, NPR_ERROR_MEMORY, "%s need %" PRIu64 " more bytes than %s leaves", what,
                    bytes - left, npr_memory_bound(engine));
    }
    Buffer larger_one = {0};
    TRY(npr_buffer_resize(engine, &larger_one, bytes, MEMORY_WORKING));
    if (buffer->bytes) memcpy(larger_one.host, buffer->host, (size_t)buffer->bytes);
    npr_buffer_release(engine, buffer);
    *buffer = larger_one;
    return NPR_OK;
}

void npr_buffer_release(Engine *engine, Buffer *buffer)
{
    if (buffer->bytes) engine->runtime->release(engine, buffer);
    engine->memory_held.of[buffer->kind] -= buffer->bytes;
    *buffer = (Buffer){0};
}
