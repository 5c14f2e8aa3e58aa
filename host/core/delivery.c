/* Every search begins with one scan into the room that it has, which also gives the exact count.
 * If that was too little, the storage grows and the scan runs again. Chunks that will never fit
 * together are found a window of rows at a time. */
#include "delivery.h"

#include "numbers.h"

#include <inttypes.h>
#include <math.h>

#define DEFAULT_CHUNK (UINT64_C(1) << 24)
#define WINDOW_FILL 0.8 /* Aims under the room, since an overfull window is scanned again. */
#define WINDOW_GROWTH 8

static uint64_t wide(WideCount count)
{
    return (uint64_t)count.high << 32 | count.low;
}

static bool scans_into_callers_buffer(const Delivery *delivery)
{
    return delivery->request.output == NPR_OUTPUT_BUFFER && !delivery->engine->queue;
}

static Needs needs_of(const Delivery *delivery)
{
    const npr_request *request = &delivery->request;
    bool read_in_place = request->output == NPR_OUTPUT_GROW || request->output == NPR_OUTPUT_CHUNKS;
    return (Needs){{
        [STORE_PAIRS] = !scans_into_callers_buffer(delivery),
        [STORE_SPARE] = request->sorted,
        [STORE_COUNTS] = request->sorted,
        [STORE_STAGING] =
            read_in_place && delivery->engine->queue && !delivery->engine->tuning.zero_copy,
    }};
}

static uint64_t room_of(const Delivery *delivery)
{
    return npr_storage_room(delivery->storage, needs_of(delivery));
}

static Buffer target_of(const Delivery *delivery)
{
    if (scans_into_callers_buffer(delivery)) return (Buffer){.host = delivery->request.buffer};
    return delivery->storage->stores[STORE_PAIRS];
}

static npr_status scan(const Delivery *delivery, Pass pass, Tally *tally)
{
    const npr_request *request = &delivery->request;
    uint64_t room = scans_into_callers_buffer(delivery) ? smaller(request->capacity, MAX_PAIRS)
                                                        : room_of(delivery);
    pass.capacity = request->output == NPR_OUTPUT_COUNT ? 0 : (uint32_t)room;
    pass.skip_invalid = delivery->skip_invalid;
    Buffer target = target_of(delivery);
    return delivery->engine->backend->scan(delivery->engine, delivery->work, pass, &target, tally);
}

/* Sorts the scanned pairs on request, and brings them to where the caller will read them. */
static npr_status finish_pairs(const Delivery *delivery, uint64_t count, npr_pair **pairs)
{
    Engine *engine = delivery->engine;
    const Buffer *stores = delivery->storage->stores;
    Buffer target = target_of(delivery);
    if (delivery->request.output == NPR_OUTPUT_BUFFER)
        *pairs = delivery->request.buffer;
    else if (delivery->request.output == NPR_OUTPUT_DEVICE)
        *pairs = NULL;
    else
        *pairs = target.host ? target.host : stores[STORE_STAGING].host;
    if (count == 0) return NPR_OK;
    if (delivery->request.sorted) {
        PairSort sort = {&target, &stores[STORE_SPARE], &stores[STORE_COUNTS], (uint32_t)count};
        TRY(engine->backend->order(engine, delivery->work, sort));
    }
    if (!engine->queue || !*pairs) return NPR_OK;
    return engine->backend->download(engine, delivery->work, &target, (uint32_t)count, *pairs);
}

static uint64_t with_headroom(uint64_t count)
{
    return count + count / 4 + 256;
}

static npr_status deliver_whole(const Delivery *delivery, npr_result *result)
{
    const npr_request *request = &delivery->request;
    if (request->output == NPR_OUTPUT_BUFFER && result->count > request->capacity) {
        return FAIL(delivery->engine, NPR_ERROR_CAPACITY,
                    "there are %" PRIu64 " pairs, and the buffer holds %" PRIu64, result->count,
                    request->capacity);
    }
    if (result->count > room_of(delivery)) {
        uint64_t wanted = larger(with_headroom(result->count), delivery->storage->capacity);
        TRY(npr_storage_grow(delivery->engine, delivery->storage, needs_of(delivery), result->count,
                             wanted));
        if (!scans_into_callers_buffer(delivery)) TRY(scan(delivery, (Pass){0}, &(Tally){0}));
    }
    npr_pair *pairs = NULL;
    TRY(finish_pairs(delivery, result->count, &pairs));
    result->pairs = pairs;
    return NPR_OK;
}

static uint64_t chunk_pairs(const Delivery *delivery)
{
    return delivery->request.capacity ? delivery->request.capacity : DEFAULT_CHUNK;
}

static npr_status hand_over(const Delivery *delivery, uint64_t count)
{
    npr_pair *pairs = NULL;
    TRY(finish_pairs(delivery, count, &pairs));
    for (uint64_t done = 0, length = 0; done < count; done += length) {
        length = smaller(chunk_pairs(delivery), count - done);
        if (!delivery->request.on_chunk(delivery->request.user, pairs + done, length)) {
            return FAIL(delivery->engine, NPR_STOPPED, "the chunk callback stopped the search");
        }
    }
    return NPR_OK;
}

/* The pairs of any one row fit, so narrowing a window always ends. */
static npr_status deliver_windows(const Delivery *delivery, uint64_t total)
{
    const uint32_t rows = delivery->work->layout.frame.count;
    const uint64_t room = room_of(delivery);
    const double aim = WINDOW_FILL * (double)room;
    /* A pair belongs to its lower row, so the first rows have twice the mean. */
    double width = aim / (2 * (double)total / rows);
    for (uint32_t first = 0; total > 0 && first < rows;) {
        uint32_t end = (uint32_t)smaller(first + larger((uint64_t)width, 1), rows);
        Tally tally;
        TRY(scan(delivery, (Pass){.partial = true, .first_row = first, .end_row = end}, &tally));
        uint64_t count = wide(tally.pairs);
        width = (end - first) * fmin(aim / (double)larger(count, 1), WINDOW_GROWTH);
        if (count > room) continue;
        TRY(hand_over(delivery, count));
        total -= count;
        first = end;
    }
    return NPR_OK;
}

/* Takes at most half of the memory that is left, so that later frames can still grow. */
static npr_status deliver_chunks(const Delivery *delivery, uint64_t total)
{
    if (total <= room_of(delivery)) return hand_over(delivery, total);
    Engine *engine = delivery->engine;
    Needs needs = needs_of(delivery);
    uint64_t least = smaller(total, delivery->work->layout.frame.count);
    uint64_t window = larger(chunk_pairs(delivery), engine->tuning.window_pairs);
    window = larger(smaller(window, npr_storage_most(engine, delivery->storage, needs) / 2), least);
    if (room_of(delivery) < smaller(window, total)) {
        TRY(npr_storage_grow(engine, delivery->storage, needs, least,
                             smaller(window, with_headroom(total))));
    }
    if (total > room_of(delivery)) return deliver_windows(delivery, total);
    TRY(scan(delivery, (Pass){0}, &(Tally){0}));
    return hand_over(delivery, total);
}

static npr_status report_fault(const Delivery *delivery, uint32_t fault, npr_result *result)
{
    static const char *const causes[] = {
        [NPR_INVALID_NAN] = "a value is NaN",
        [NPR_INVALID_CENTRE] = "its centre is infinite",
        [NPR_INVALID_RADIUS] = "its radius is negative or above 2^62",
        [NPR_INVALID_BOX] = "its min is above its max",
    };
    const npr_invalid_reason reasons[] = {
        [FAULT_NAN] = NPR_INVALID_NAN,
        [FAULT_CENTRE] = NPR_INVALID_CENTRE,
        [FAULT_SIZE] = is_boxes(delivery->work->layout.form) ? NPR_INVALID_BOX : NPR_INVALID_RADIUS,
    };
    result->invalid_index = fault >> 2;
    result->invalid_reason = reasons[fault & 3];
    if (delivery->skip_invalid) return NPR_OK;
    return FAIL(delivery->engine, NPR_ERROR_ENTITY, "entity %" PRIu32 " is invalid: %s",
                result->invalid_index, causes[result->invalid_reason]);
}

npr_status npr_deliver(const Delivery *delivery, npr_result *result)
{
    Tally tally;
    TRY(scan(delivery, (Pass){0}, &tally));
    if (tally.first_fault != NO_FAULT) TRY(report_fault(delivery, tally.first_fault, result));
    result->skipped = delivery->work->layout.frame.count - tally.valid_count;
    result->count = wide(tally.pairs);
    result->tests = wide(tally.tests);
    switch (delivery->request.output) {
    case NPR_OUTPUT_COUNT:
        return NPR_OK;
    case NPR_OUTPUT_CHUNKS:
        return deliver_chunks(delivery, result->count);
    default:
        return deliver_whole(delivery, result);
    }
}
