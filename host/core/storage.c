#include "storage.h"

#include "memory.h"
#include "numbers.h"

#include <inttypes.h>

uint64_t npr_value_bytes(Store output)
{
    if (output == STORE_PAIRS) return sizeof(npr_pair);
    return output == STORE_SLOTS ? sizeof(uint32_t) : sizeof(npr_contact);
}

static MemoryKind kind_of(Store store)
{
    return store >= STORE_STAGING && store < STORE_SPARE ? MEMORY_STAGING : MEMORY_WORKING;
}

static uint64_t store_bytes(const Engine *engine, Store store, uint64_t capacity)
{
    if (store == STORE_COUNTS) return npr_counter_bytes(capacity, &engine->tuning);
    return capacity * npr_value_bytes(store == STORE_SPARE ? STORE_PAIRS : store % OUTPUT_COUNT);
}

static Bytes bytes_needed(const Engine *engine, Needs needs, uint64_t capacity)
{
    Bytes bytes = {{0}};
    for (Store k = 0; k < STORE_COUNT; k++)
        bytes.of[kind_of(k)] += needs.uses[k] ? store_bytes(engine, k, capacity) : 0;
    return bytes;
}

static bool would_fit(const Engine *engine, const Storage *storage, Needs needs, uint64_t capacity)
{
    Bytes held = {{0}};
    for (Store k = 0; k < STORE_COUNT; k++) held.of[kind_of(k)] += storage->stores[k].bytes;
    Bytes needed = bytes_needed(engine, needs, capacity);
    return needed.of[MEMORY_WORKING] <= npr_memory_left(engine, held, needed.of[MEMORY_STAGING]);
}

npr_status npr_storage_open(Engine *engine, Storage *storage)
{
    if (!storage->tally.bytes)
        TRY(npr_buffer_resize(engine, &storage->tally, sizeof(Tally), MEMORY_WORKING));
    if (storage->staged_tally.bytes || !needs_staging(engine)) return NPR_OK;
    return npr_buffer_resize(engine, &storage->staged_tally, sizeof(Tally), MEMORY_STAGING);
}

static uint64_t most_in_one_array(Needs needs)
{
    return needs.uses[STORE_SLOTS] ? MAX_HISTORY_PAIRS : MAX_PAIRS;
}

static uint64_t most_in_one_buffer(const Engine *engine, Needs needs)
{
    return npr_largest_buffer(engine) /
           npr_value_bytes(needs.uses[STORE_BEGAN] ? STORE_BEGAN : STORE_PAIRS);
}

uint64_t npr_storage_room(const Storage *storage, Needs needs)
{
    uint64_t room = most_in_one_array(needs);
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (needs.uses[k]) room = smaller(room, storage->stores[k].bytes ? storage->capacity : 0);
    }
    return room;
}

uint64_t npr_storage_most(const Engine *engine, const Storage *storage, Needs needs)
{
    uint64_t fitting = 0;
    uint64_t too_many = smaller(most_in_one_buffer(engine, needs), most_in_one_array(needs)) + 1;
    while (too_many - fitting > 1) {
        uint64_t middle = (fitting + too_many) / 2;
        if (would_fit(engine, storage, needs, middle))
            fitting = middle;
        else
            too_many = middle;
    }
    return fitting;
}

static npr_status refuse(Engine *engine, Needs needs, uint64_t least, uint64_t most)
{
    const char *bound = npr_memory_bound(engine);
    if (most == most_in_one_buffer(engine, needs)) bound = "the device's largest buffer";
    if (most == most_in_one_array(needs)) bound = "one array of pairs";
    return FAIL(engine, NPR_ERROR_MEMORY,
                "%" PRIu64 " pairs at once need %" PRIu64 " bytes, and %s has room for %" PRIu64
                " pairs",
                least, total_of(bytes_needed(engine, needs, least)), bound, most);
}

npr_status npr_storage_reserve(Engine *engine, Storage *storage, Needs needs, uint64_t least,
                               uint64_t wanted)
{
    if (least <= npr_storage_room(storage, needs)) return NPR_OK;
    uint64_t most = npr_storage_most(engine, storage, needs);
    if (least > most) return refuse(engine, needs, least, most);
    uint64_t capacity = smaller(larger(wanted, storage->capacity), most);

    /* Stores that other requests use stay where they fit, so that requests can take turns. */
    Needs all = needs;
    for (Store k = 0; k < STORE_COUNT; k++) all.uses[k] |= storage->stores[k].bytes > 0;
    if (capacity <= npr_storage_most(engine, storage, all)) needs = all;
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (!needs.uses[k] || capacity != storage->capacity)
            npr_buffer_release(engine, &storage->stores[k]);
    }
    storage->capacity = capacity;
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (!needs.uses[k] || storage->stores[k].bytes) continue;
        TRY(npr_buffer_resize(engine, &storage->stores[k], store_bytes(engine, k, capacity),
                              kind_of(k)));
    }
    return NPR_OK;
}

void npr_storage_release(Engine *engine, Storage *storage)
{
    npr_buffer_release(engine, &storage->tally);
    npr_buffer_release(engine, &storage->staged_tally);
    for (Store k = 0; k < STORE_COUNT; k++) npr_buffer_release(engine, &storage->stores[k]);
    storage->capacity = 0;
}
