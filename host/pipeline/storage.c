#include "storage.h"

#include "base/numbers.h"
#include "digits.h"
#include "runtime/memory.h"

#include <inttypes.h>

/* The most pairs in one piece of memory, in lists, and in a history. */
#define MAX_PAIRS (UINT64_C(1) << 31)
#define MAX_LISTED_PAIRS (UINT64_C(1) << 30)
#define MAX_HISTORY_PAIRS (UINT64_C(1) << 29)

static MemoryKind kind_of(Store store)
{
    return store >= STORE_STAGING && store < STORE_SPARE ? MEMORY_STAGING : MEMORY_WORKING;
}

static uint64_t store_bytes(const Engine *engine, const Needs *needs, Store store,
                            uint64_t capacity)
{
    if (store == STORE_COUNTS && needs->per_pair[store])
        return npr_counter_bytes(capacity, &engine->tuning);
    return needs->fixed[store] + needs->per_pair[store] * capacity;
}

static Bytes bytes_needed(const Engine *engine, const Needs *needs, uint64_t capacity)
{
    Bytes bytes = {{0}};
    for (Store k = 0; k < STORE_COUNT; k++)
        bytes.of[kind_of(k)] += store_bytes(engine, needs, k, capacity);
    return bytes;
}

static bool fits_in_buffers(const Engine *engine, const Needs *needs, uint64_t capacity)
{
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (store_bytes(engine, needs, k, capacity) > npr_largest_buffer(engine)) return false;
    }
    return true;
}

static uint64_t most_in_one_array(const Needs *needs)
{
    if (needs->per_pair[STORE_SLOTS]) return MAX_HISTORY_PAIRS;
    return needs->per_pair[STORE_NEIGHBOURS] ? MAX_LISTED_PAIRS : MAX_PAIRS;
}

static Bytes bytes_held(const Storage *storage)
{
    Bytes held = {{0}};
    for (Store k = 0; k < STORE_COUNT; k++) held.of[kind_of(k)] += storage->stores[k].bytes;
    return held;
}

bool npr_storage_would_fit(const Engine *engine, const Storage *storage, const Needs *needs,
                           uint64_t pairs)
{
    if (pairs > most_in_one_array(needs)) return false;
    const Bytes needed = bytes_needed(engine, needs, pairs);
    return needed.of[MEMORY_WORKING] <=
               npr_memory_left(engine, bytes_held(storage), needed.of[MEMORY_STAGING]) &&
           fits_in_buffers(engine, needs, pairs);
}

static uint64_t on_host(const Engine *engine, Bytes bytes)
{
    const bool has_own_memory = engine->info.is_gpu && !engine->info.is_integrated;
    return has_own_memory ? bytes.of[MEMORY_STAGING] : total_of(bytes);
}

npr_status npr_storage_check_host(Engine *engine, const Storage *storage, const Needs *needs,
                                  uint64_t pairs)
{
    if (!npr_storage_would_fit(engine, storage, needs, pairs))
        return NPR_OK; /* Reserving says why. */
    const uint64_t needed = on_host(engine, bytes_needed(engine, needs, pairs));
    const uint64_t held = on_host(engine, bytes_held(storage));
    if (npr_host_has_room(engine, needed - smaller(held, needed))) return NPR_OK;
    return FAIL(engine, NPR_ERROR_MEMORY,
                "%" PRIu64 " pairs at once need %" PRIu64 " bytes, and the machine has %" PRIu64
                " left",
                pairs, needed, held + npr_host_memory_left());
}

npr_status npr_storage_open(Engine *engine, Storage *storage)
{
    if (!storage->counters.bytes)
        TRY(npr_buffer_resize(engine, &storage->counters, sizeof(Counters), MEMORY_WORKING));
    if (storage->staged_counters.bytes || !needs_staging(engine)) return NPR_OK;
    return npr_buffer_resize(engine, &storage->staged_counters, sizeof(Counters), MEMORY_STAGING);
}

uint64_t npr_storage_room(const Engine *engine, const Storage *storage, const Needs *needs)
{
    uint64_t room = most_in_one_array(needs);
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (!needs->fixed[k] && !needs->per_pair[k]) continue;
        if (storage->stores[k].bytes < store_bytes(engine, needs, k, storage->capacity)) return 0;
        room = smaller(room, storage->capacity);
    }
    return room;
}

uint64_t npr_storage_most(const Engine *engine, const Storage *storage, const Needs *needs)
{
    uint64_t fitting = 0;
    uint64_t too_many = most_in_one_array(needs) + 1;
    while (too_many - fitting > 1) {
        uint64_t middle = (fitting + too_many) / 2;
        if (npr_storage_would_fit(engine, storage, needs, middle))
            fitting = middle;
        else
            too_many = middle;
    }
    return fitting;
}

static npr_status refuse(Engine *engine, const Needs *needs, uint64_t least, uint64_t most)
{
    const char *bound = npr_memory_bound(engine);
    if (!fits_in_buffers(engine, needs, most + 1)) bound = "the device's largest buffer";
    if (most == most_in_one_array(needs)) bound = "one array of pairs";
    return FAIL(engine, NPR_ERROR_MEMORY,
                "%" PRIu64 " pairs at once need %" PRIu64 " bytes, and %s has room for %" PRIu64
                " pairs",
                least, total_of(bytes_needed(engine, needs, least)), bound, most);
}

/* Other requests' stores stay, so that requests can alternate. A store that has grown with the rows
 * will grow again. */
static Needs with_what_is_held(const Needs *needs, const Needs *held)
{
    Needs all = *held;
    for (Store k = 0; k < STORE_COUNT; k++) {
        all.per_pair[k] = (uint32_t)larger(needs->per_pair[k], held->per_pair[k]);
        if (needs->fixed[k] > held->fixed[k])
            all.fixed[k] = needs->fixed[k] + (held->fixed[k] ? needs->fixed[k] / 8 : 0);
    }
    return all;
}

npr_status npr_storage_reserve(Engine *engine, Storage *storage, const Needs *needs, uint64_t least,
                               uint64_t wanted)
{
    if (least <= npr_storage_room(engine, storage, needs)) return NPR_OK;
    TRY(refuse_in_capture(engine, "allocate"));
    const uint64_t most = npr_storage_most(engine, storage, needs);
    if (least > most) return refuse(engine, needs, least, most);
    const uint64_t capacity = smaller(larger(wanted, storage->capacity), most);
    const Needs all = with_what_is_held(needs, &storage->held);
    storage->held = capacity <= npr_storage_most(engine, storage, &all) ? all : *needs;
    storage->capacity = capacity;
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (storage->stores[k].bytes != store_bytes(engine, &storage->held, k, capacity))
            npr_buffer_release(engine, &storage->stores[k]);
    }
    for (Store k = 0; k < STORE_COUNT; k++) {
        if (storage->stores[k].bytes) continue;
        TRY(npr_buffer_resize(engine, &storage->stores[k],
                              store_bytes(engine, &storage->held, k, capacity), kind_of(k)));
    }
    return NPR_OK;
}

void npr_storage_release(Engine *engine, Storage *storage)
{
    npr_buffer_release(engine, &storage->counters);
    npr_buffer_release(engine, &storage->staged_counters);
    for (Store k = 0; k < STORE_COUNT; k++) npr_buffer_release(engine, &storage->stores[k]);
    *storage = (Storage){0};
}
