#include "storage.h"

#include "memory.h"
#include "numbers.h"

#include <inttypes.h>

static uint64_t store_bytes(const Engine *engine, Store store, uint64_t capacity)
{
    return store == STORE_COUNTS ? npr_counter_bytes(capacity, &engine->tuning)
                                 : capacity * sizeof(npr_pair);
}

static uint64_t bytes_needed(const Engine *engine, Needs needs, uint64_t capacity)
{
    uint64_t bytes = 0;
    for (Store k = 0; k < STORE_COUNT; k++)
        bytes += needs.uses[k] ? store_bytes(engine, k, capacity) : 0;
    return bytes;
}

uint64_t npr_storage_bytes(const Storage *storage)
{
    uint64_t bytes = 0;
    for (Store k = 0; k < STORE_COUNT; k++) bytes += storage->stores[k].bytes;
    return bytes;
}

uint64_t npr_storage_room(const Storage *storage, Needs needs)
{
    uint64_t room = MAX_PAIRS;
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (needs.uses[k]) room = smaller(room, storage->stores[k].bytes ? storage->capacity : 0);
    }
    return room;
}

uint64_t npr_storage_most(const Engine *engine, const Storage *storage, Needs needs)
{
    uint64_t bytes = npr_memory_left(engine) + npr_storage_bytes(storage);
    uint64_t fitting = 0;
    uint64_t too_many = smaller(npr_largest_buffer(engine) / sizeof(npr_pair), MAX_PAIRS) + 1;
    while (too_many - fitting > 1) {
        uint64_t middle = (fitting + too_many) / 2;
        if (bytes_needed(engine, needs, middle) <= bytes)
            fitting = middle;
        else
            too_many = middle;
    }
    return fitting;
}

static npr_status refuse(Engine *engine, Needs needs, uint64_t least, uint64_t most)
{
    const char *bound = npr_memory_bound(engine);
    if (most == npr_largest_buffer(engine) / sizeof(npr_pair))
        bound = "the device's largest buffer";
    if (most == MAX_PAIRS) bound = "one array of pairs";
    return FAIL(engine, NPR_ERROR_MEMORY,
                "%" PRIu64 " pairs at once need %" PRIu64 " bytes, and %s has room for %" PRIu64
                " pairs",
                least, bytes_needed(engine, needs, least), bound, most);
}

npr_status npr_storage_grow(Engine *engine, Storage *storage, Needs needs, uint64_t least,
                            uint64_t wanted)
{
    uint64_t most = npr_storage_most(engine, storage, needs);
    if (least > most) return refuse(engine, needs, least, most);
    uint64_t capacity = smaller(wanted, most);
    npr_storage_release(engine, storage);
    storage->capacity = capacity;
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (!needs.uses[k]) continue;
        MemoryKind kind = k == STORE_STAGING ? MEMORY_STAGING : MEMORY_WORKING;
        TRY(npr_buffer_resize(engine, &storage->stores[k], store_bytes(engine, k, capacity), kind));
    }
    return NPR_OK;
}

void npr_storage_release(Engine *engine, Storage *storage)
{
    for (Store k = 0; k < STORE_COUNT; k++) npr_buffer_release(engine, &storage->stores[k]);
    storage->capacity = 0;
}
