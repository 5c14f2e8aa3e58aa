#include "attempt.h"

#include "numbers.h"

static bool scans_into_callers_buffer(const Engine *engine, const Delivery *delivery)
{
    return delivery->request.output == NPR_OUTPUT_BUFFER && !engine->queue;
}

static bool is_in_callers_buffer(const Delivery *delivery, Store output)
{
    return output == STORE_PAIRS && delivery->request.output == NPR_OUTPUT_BUFFER;
}

/* True if the caller reads this output from the search's own host memory. */
static bool is_read_in_place(const Delivery *delivery, Store output)
{
    npr_output kind = delivery->request.output;
    return kind != NPR_OUTPUT_COUNT && kind != NPR_OUTPUT_DEVICE &&
           !is_in_callers_buffer(delivery, output) &&
           (output == STORE_PAIRS || delivery->request.history);
}

Needs npr_needs_of(const Engine *engine, const Delivery *delivery)
{
    const npr_request *request = &delivery->request;
    Needs needs = {{
        [STORE_PAIRS] = !scans_into_callers_buffer(engine, delivery),
        [STORE_SLOTS] = request->history,
        [STORE_BEGAN] = request->history,
        [STORE_ENDED] = request->history,
        [STORE_SPARE] = request->sorted,
        [STORE_COUNTS] = request->sorted,
    }};
    for (Store k = 0; k < OUTPUT_COUNT; k++)
        needs.uses[STORE_STAGING + k] = needs_staging(engine) && is_read_in_place(delivery, k);
    return needs;
}

uint64_t npr_room_of(const Engine *engine, const Delivery *delivery)
{
    const npr_request *request = &delivery->request;
    if (request->output == NPR_OUTPUT_COUNT) return 0;
    uint64_t room = npr_storage_room(&delivery->storage, npr_needs_of(engine, delivery));
    return request->output == NPR_OUTPUT_BUFFER ? smaller(room, request->capacity) : room;
}

const Tally *npr_tally_of(const Delivery *delivery)
{
    const Storage *storage = &delivery->storage;
    return storage->tally.host ? storage->tally.host : storage->staged_tally.host;
}

void *npr_output_of(const Delivery *delivery, Store output)
{
    const Buffer *stores = delivery->storage.stores;
    if (is_in_callers_buffer(delivery, output)) return delivery->request.buffer;
    if (!is_read_in_place(delivery, output)) return NULL;
    return stores[output].host ? stores[output].host : stores[STORE_STAGING + output].host;
}

/* Queues the download of an output's values up to `end`. */
static npr_status fetch(Engine *engine, Delivery *delivery, Store output, uint64_t end)
{
    const uint64_t begin = delivery->fetched[output];
    const uint64_t each = npr_value_bytes(output);
    char *host = npr_output_of(delivery, output);
    if (!engine->queue || !host || end <= begin) return NPR_OK;
    delivery->fetched[output] = end;
    delivery->phase = PHASE_FETCHING;
    return engine->backend->read(engine, delivery->task.stage_ms, &delivery->storage.stores[output],
                                 begin * each, (end - begin) * each, host + begin * each);
}

/* A frame usually has about as much as the last. Fetching that with the tally saves a round trip,
 * and comes before the work of the next frame. Where nothing is copied, it fetches all. */
static npr_status fetch_ahead(Engine *engine, Delivery *delivery)
{
    const Storage *storage = &delivery->storage;
    for (Store k = 0; k < OUTPUT_COUNT; k++) {
        delivery->fetched[k] = 0;
        if (!is_read_in_place(delivery, k)) continue;
        uint64_t all = storage->stores[k].bytes / npr_value_bytes(k);
        uint64_t likely = delivery->expected[k] + delivery->expected[k] / 32 + 64;
        TRY(fetch(engine, delivery, k, storage->stores[k].host ? all : smaller(likely, all)));
    }
    if (!engine->queue) return NPR_OK;
    return engine->backend->read(engine, NULL, &storage->tally, 0, sizeof(Tally),
                                 (void *)npr_tally_of(delivery));
}

static npr_status sort_pairs(Engine *engine, Delivery *delivery)
{
    Task *task = &delivery->task;
    const Buffer *stores = delivery->storage.stores;
    uint64_t rows = larger(count_of(task->sets[0]), count_of(task->sets[1]));
    PairSort sort = {&task->pairs, &stores[STORE_SPARE], &stores[STORE_COUNTS], task->tally,
                     task->pass.capacity};
    return engine->backend->order(engine, task, sort,
                                  npr_radix_passes((uint32_t)larger(rows, 1) - 1, &engine->tuning));
}

static npr_status find_events(Engine *engine, Delivery *delivery)
{
    const Buffer *stores = delivery->storage.stores;
    Events events = {.previous_slots = &stores[STORE_SLOTS],
                     .began = &stores[STORE_BEGAN],
                     .ended = &stores[STORE_ENDED]};
    TRY(npr_open_ledger(engine, &delivery->turn, &delivery->task, &events));
    return engine->backend->compare(engine, &delivery->task, &events);
}

npr_status npr_attempt(Engine *engine, Delivery *delivery)
{
    Task *task = &delivery->task;
    task->pass.capacity = (uint32_t)npr_room_of(engine, delivery);
    delivery->attempts++;
    task->tally = &delivery->storage.tally;
    task->pairs = scans_into_callers_buffer(engine, delivery)
                      ? (Buffer){.host = delivery->request.buffer}
                      : delivery->storage.stores[STORE_PAIRS];
    TRY(engine->backend->scan(engine, task));
    if (delivery->request.sorted && task->pass.capacity) TRY(sort_pairs(engine, delivery));
    if (delivery->request.history) TRY(find_events(engine, delivery));
    TRY(fetch_ahead(engine, delivery));
    delivery->phase = PHASE_SCANNING;
    return engine->backend->mark(engine, &delivery->fence);
}

npr_status npr_fetch_outputs(Engine *engine, Delivery *delivery)
{
    const Tally *tally = npr_tally_of(delivery);
    const uint64_t counts[OUTPUT_COUNT] = {[STORE_PAIRS] = tally->written,
                                           [STORE_SLOTS] = tally->written,
                                           [STORE_BEGAN] = tally->began,
                                           [STORE_ENDED] = tally->ended};
    for (Store k = 0; k < OUTPUT_COUNT; k++) {
        delivery->expected[k] = counts[k];
        TRY(fetch(engine, delivery, k, counts[k]));
    }
    if (delivery->phase == PHASE_FETCHING) return engine->backend->mark(engine, &delivery->fence);
    delivery->phase = PHASE_FETCHING; /* With nothing to wait for. */
    return NPR_OK;
}
