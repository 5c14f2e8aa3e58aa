#include "callbacks.h"

#include "base/numbers.h"
#include "runtime/memory.h"

#include <inttypes.h>

#define LEAST_ROOM 2048
#define ENTRY_BYTES (sizeof(double) + sizeof(npr_shift) + sizeof(uint32_t))

typedef struct ThreadList {
    Buffer memory;
    uint32_t room;
} ThreadList;

static NeighbourArrays arrays_in(const ThreadList *list)
{
    double *distances = list->memory.host;
    int32_t *shifts = (int32_t *)(distances + list->room);
    return (NeighbourArrays){(uint32_t *)(shifts + 3 * (size_t)list->room), distances, shifts};
}

static npr_status grow(Engine *engine, ThreadList *list, uint32_t count)
{
    ThreadList grown = {.room = (uint32_t)larger(2 * (uint64_t)count, LEAST_ROOM)};
    if (grown.room * ENTRY_BYTES > npr_memory_left(engine, (Bytes){{0}}, 0)) {
        return FAIL(engine, NPR_ERROR_MEMORY, "a list of %" PRIu32 " neighbours does not fit in %s",
                    grown.room / 2, npr_memory_bound(engine));
    }
    TRY(npr_buffer_resize(engine, &grown.memory, grown.room * ENTRY_BYTES, MEMORY_WORKING));
    if (list->room) {
        const NeighbourArrays from = arrays_in(list);
        const NeighbourArrays to = arrays_in(&grown);
        memcpy(to.rows, from.rows, list->room * sizeof(uint32_t));
        memcpy(to.distances, from.distances, list->room * sizeof(double));
        memcpy(to.shifts, from.shifts, list->room * sizeof(npr_shift));
    }
    npr_buffer_release(engine, &list->memory);
    *list = grown;
    return NPR_OK;
}

static NeighbourArrays reserve(void *user, uint32_t thread, uint32_t count)
{
    Callbacks *callbacks = user;
    ThreadList *list = &callbacks->lists[thread];
    if (count > list->room) {
        acquire_lock(&callbacks->lock);
        const npr_status status = grow(callbacks->engine, list, count);
        release_lock(&callbacks->lock);
        if (status != NPR_OK) {
            callbacks->status = status;
            return (NeighbourArrays){0};
        }
    }
    const NeighbourArrays all = arrays_in(list);
    return (NeighbourArrays){all.rows, callbacks->request->distances ? all.distances : NULL,
                             callbacks->request->shifts ? all.shifts : NULL};
}

static bool deliver(void *user, uint32_t thread, uint32_t row, uint32_t count)
{
    Callbacks *callbacks = user;
    const NeighbourArrays arrays = reserve(user, thread, 0);
    const npr_neighbourhood found = {.size = sizeof found,
                                     .row = row,
                                     .count = count,
                                     .thread = thread,
                                     .neighbours = arrays.rows,
                                     .shifts = (const npr_shift *)arrays.shifts,
                                     .distances = {arrays.distances}};
    if (callbacks->request->on_neighbours(callbacks->request->user, &found)) return true;
    atomic_compare_exchange_strong(&callbacks->status, &(npr_status){NPR_OK}, NPR_STOPPED);
    return false;
}

npr_status npr_open_callbacks(Engine *engine, Callbacks *callbacks, const npr_request *request)
{
    const uint32_t threads = engine->info.compute_units;
    callbacks->for_kernel = (NeighbourCallback){reserve, deliver, callbacks};
    callbacks->engine = engine;
    callbacks->request = request;
    callbacks->status = NPR_OK;
    if (!callbacks->lists) {
        callbacks->lists = npr_allocate(engine, threads * sizeof(ThreadList));
        if (!callbacks->lists) return NPR_ERROR_MEMORY;
        memset(callbacks->lists, 0, threads * sizeof(ThreadList));
    }
    for (uint32_t k = 0; k < threads; k++) {
        if (!callbacks->lists[k].room) TRY(grow(engine, &callbacks->lists[k], 0));
    }
    return NPR_OK;
}

npr_status npr_status_of_callbacks(Callbacks *callbacks)
{
    if (callbacks->status != NPR_STOPPED) return callbacks->status;
    return FAIL(callbacks->engine, NPR_STOPPED, "the callback stopped the search");
}

uint64_t npr_bytes_of_callbacks(const Callbacks *callbacks)
{
    uint64_t bytes = 0;
    for (uint32_t k = 0; callbacks->lists && k < callbacks->engine->info.compute_units; k++)
        bytes += callbacks->lists[k].memory.bytes;
    return bytes;
}

void npr_release_callbacks(Callbacks *callbacks)
{
    if (!callbacks->lists) return;
    const uint32_t threads = callbacks->engine->info.compute_units;
    for (uint32_t k = 0; k < threads; k++)
        npr_buffer_release(callbacks->engine, &callbacks->lists[k].memory);
    npr_release(callbacks->engine, callbacks->lists, threads * sizeof(ThreadList));
}
