/* A frame is compared with the one before it even while that is unfinished, so that the device
 * never waits for the host. If that one then changes, the later one is compared again. */
#include "history.h"

#include "runtime/memory.h"
#include "base/numbers.h"
#include "api/objects.h"

#include <inttypes.h>

#define WORD sizeof(uint32_t)

npr_status npr_history_create(npr_context *context, npr_history **history)
{
    if (history) *history = NULL;
    TRY(check_context(context));
    if (!history)
        return FAIL(&context->engine, NPR_ERROR_ARGUMENT, "there is no place for the new history");
    npr_history *made = npr_allocate(&context->engine, sizeof *made);
    if (!made) return NPR_ERROR_MEMORY;
    *made = (npr_history){.context = context, .next = context->histories};
    *history = context->histories = made;
    return NPR_OK;
}

void npr_history_destroy(npr_history *history)
{
    if (!history) return;
    Engine *engine = &history->context->engine;
    while (history->pending[0]) npr_settle(engine, history->pending[0]->state);
    npr_history **link = &history->context->histories;
    while (*link != history) link = &(*link)->next;
    *link = history->next;
    for (int k = 0; k < CACHES; k++) npr_buffer_release(engine, &history->cached[k].buffer);
    engine->backend->drain(engine);
    npr_release(engine, history, sizeof *history);
}

npr_status npr_check_frame(Engine *engine, const npr_history *history, bool has_two_sets)
{
    if (history->pending[MAX_PENDING - 1]) {
        return FAIL(engine, NPR_ERROR_BUSY,
                    "two unfinished searches use the history: wait for the first");
    }
    const CachedFrame *last = history->pending[0] ? history->pending[0]->cached : history->latest;
    if (!last || (last->layout.set_count == 2) == has_two_sets) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "the history has pairs %s, and this search is %s: give each its own",
                has_two_sets ? "within one set" : "between two sets",
                has_two_sets ? "between two" : "within one");
}

void npr_begin_frame(npr_history *history, HistoryFrame *frame, SearchState *state)
{
    const HistoryFrame *earlier = history->pending[0];
    CachedFrame *cached = history->cached;
    while (cached == history->latest || (earlier && cached == earlier->cached)) cached++;
    *frame = (HistoryFrame){history, state, cached, 0};
    history->pending[earlier != NULL] = frame;
}

SearchState *npr_earlier_search(const HistoryFrame *frame)
{
    const HistoryFrame *oldest = frame->history->pending[0];
    return oldest == frame ? NULL : oldest->state;
}

static const CachedFrame *former_cached(const HistoryFrame *frame)
{
    static const CachedFrame nothing;
    const npr_history *history = frame->history;
    if (history->pending[0] != frame) return history->pending[0]->cached;
    return history->latest ? history->latest : &nothing;
}

uint64_t npr_former_pairs(const HistoryFrame *frame)
{
    return former_cached(frame)->layout.capacity;
}

/* Every array begins at a multiple of 8 bytes. */
static uint64_t take(uint64_t *used, uint64_t words)
{
    uint64_t offset = *used;
    *used += round_up(words, 2);
    return offset;
}

static CacheLayout lay_out_cache(const Task *task, uint64_t *bytes)
{
    const uint64_t capacity = task->pass.capacity;
    CacheLayout layout = {.set_count = 1 + has_two_sets(task), .capacity = task->pass.capacity};
    uint64_t used = sizeof(CacheHead) / WORD;
    for (uint32_t set = 0; set < layout.set_count; set++) {
        uint64_t count = layout.counts[set] = count_of(task->sets[set]);
        uint64_t ids = task->sets[set]->layout.bytes[ARRAY_IDS] ? count : 0;
        layout.has_ids[set] = ids > 0;
        layout.ids[set] = take(&used, 2 * ids);
        layout.id_tables[set] = take(&used, 2 * ids + NEARBY_PROBES);
        layout.rows[set] = take(&used, count);
        layout.positions[set] = take(&used, 2 * count);
    }
    layout.pairs = take(&used, 2 * capacity);
    layout.pair_table = take(&used, 2 * capacity + PAIR_HOMES + NEARBY_PROBES);
    layout.survivors = take(&used, divide_up(capacity, WORD));
    *bytes = used * WORD;
    return layout;
}

/* Ledgers take turns, so each grows to the size of the largest as soon as it is free. */
static npr_status reserve_cached(Engine *engine, npr_history *history, CachedFrame *cached, uint64_t bytes)
{
    if (bytes > history->most_bytes)
        history->most_bytes = bytes + (history->most_bytes ? bytes / 8 : 0);
    Bytes held = {{[MEMORY_WORKING] = cached->buffer.bytes}};
    uint64_t room = smaller(npr_memory_left(engine, held, 0), npr_largest_buffer(engine));
    if (bytes > room) {
        return FAIL(engine, NPR_ERROR_MEMORY,
                    "the history needs a buffer of %" PRIu64 " bytes, and %s leaves %" PRIu64,
                    bytes, npr_memory_bound(engine), room);
    }
    uint64_t wanted = history->most_bytes <= room / 4 ? history->most_bytes : bytes;
    if (wanted <= cached->buffer.bytes) return NPR_OK;
    return npr_buffer_resize(engine, &cached->buffer, wanted, MEMORY_WORKING);
}

npr_status npr_open_cache(Engine *engine, HistoryFrame *frame, const Task *task, Events *events)
{
    const CachedFrame *former = former_cached(frame);
    CachedFrame *cached = frame->cached;
    uint64_t bytes = 0;
    cached->layout = lay_out_cache(task, &bytes);
    cached->generation = ++frame->history->generations;
    frame->compared_generation = former->generation;
    TRY(reserve_cached(engine, frame->history, cached, bytes));
    events->now = (CacheBuffer){&cached->buffer, cached->layout};
    events->then = (CacheBuffer){&former->buffer, former->layout};
    return NPR_OK;
}

bool npr_frame_is_current(const HistoryFrame *frame)
{
    return frame->compared_generation == former_cached(frame)->generation;
}

void npr_end_frame(HistoryFrame *frame, bool succeeded, uint64_t pairs)
{
    npr_history *history = frame->history;
    if (succeeded) {
        history->latest = frame->cached;
        frame->cached->layout.capacity = (uint32_t)pairs;
    }
    if (history->pending[0] == frame) history->pending[0] = history->pending[1];
    history->pending[1] = NULL;
}
