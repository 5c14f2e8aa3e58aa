/* A frame is compared with the one before it even while that is unfinished, so that the device
 * never waits for the host. If that one then changes, the later one is compared again. */
#include "history.h"

#include "base/numbers.h"
#include "runtime/memory.h"

#include <inttypes.h>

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

void npr_begin_frame(npr_history *history, HistoryFrame *frame, struct SearchState *state)
{
    const HistoryFrame *earlier = history->pending[0];
    CachedFrame *cached = history->cached;
    while (cached == history->latest || (earlier && cached == earlier->cached)) cached++;
    *frame = (HistoryFrame){.history = history, .state = state, .cached = cached};
    history->pending[earlier != NULL] = frame;
}

struct SearchState *npr_earlier_search(const HistoryFrame *frame)
{
    const HistoryFrame *oldest = frame->history->pending[0];
    return oldest == frame ? NULL : oldest->state;
}

static const CachedFrame *former_frame(const HistoryFrame *frame)
{
    static const CachedFrame nothing;
    const npr_history *history = frame->history;
    if (history->pending[0] != frame) return history->pending[0]->cached;
    return history->latest ? history->latest : &nothing;
}

uint64_t npr_former_pairs(const HistoryFrame *frame)
{
    return former_frame(frame)->layout.capacity;
}

/* Every array begins at a multiple of 8 bytes. */
static uint64_t take(uint64_t *used, uint64_t words)
{
    uint64_t offset = *used;
    *used += round_up(words, 2);
    return offset;
}

static CacheLayout lay_out_cache(CacheLayout layout, uint64_t *bytes)
{
    const uint64_t capacity = layout.capacity;
    uint64_t used = sizeof(CacheHead) / WORD;
    for (uint32_t set = 0; set < layout.set_count; set++) {
        const uint64_t count = layout.counts[set];
        const uint64_t ids = layout.has_ids[set] ? count : 0;
        layout.ids[set] = take(&used, 2 * ids);
        layout.id_tables[set] = take(&used, 2 * ids + NEARBY_PROBES);
        layout.former_rows[set] = take(&used, count);
    }
    layout.pairs = take(&used, 2 * capacity);
    layout.first_slots = take(&used, layout.counts[0]);
    layout.survivors = take(&used, divide_up(capacity, WORD));
    *bytes = used * WORD;
    return layout;
}

/* The caches are used in rotation, so each grows to the size of the largest when it is free. */
npr_status npr_reserve_cache(Engine *engine, npr_history *history, CachedFrame *cached,
                             CacheLayout layout)
{
    uint64_t bytes = 0;
    cached->layout = lay_out_cache(layout, &bytes);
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

npr_status npr_compare_frames(Engine *engine, HistoryFrame *frame, Task *task,
                              const SinkBuffers *sink, bool is_by_id, ContactArguments contacts)
{
    const CachedFrame *then = former_frame(frame);
    CachedFrame *now = frame->cached;
    CacheLayout layout = {
        .set_count = 1 + has_two_sets(task), .is_by_id = is_by_id, .capacity = sink->capacity};
    for (uint32_t set = 0; set < layout.set_count; set++) {
        layout.counts[set] = count_of(task->sets[set]);
        layout.has_ids[set] = layout.counts[set] && task->sets[set]->layout.bytes[ARRAY_IDS];
    }
    frame->kept_generation = task->known.generation;
    now->generation = ++frame->history->generations;
    frame->compared_generation = then->generation;
    TRY(npr_reserve_cache(engine, frame->history, now, layout));

    contacts.pairs = address_of(&sink->pairs);
    contacts.counters = address_of(sink->counters);
    contacts.now = address_of(&now->buffer);
    contacts.now_layout = now->layout;
    contacts.then = address_of(&then->buffer);
    contacts.then_layout = then->layout;
    contacts.first_ids = array_at(task->sets[0], ARRAY_IDS);
    contacts.second_ids = array_at(task->sets[1], ARRAY_IDS);

    const uint32_t entities = max_uint(count_of(task->sets[0]), count_of(task->sets[1]));
    const uint32_t groups = npr_groups_sharing(engine, max_uint(sink->capacity, entities));
    const Chain chain = task_chain(engine, task, NPR_STAGE_EVENTS);
    LAUNCH(&chain, open_contacts, groups, &contacts);
    LAUNCH(&chain, map_ids, groups, &contacts);
    LAUNCH(&chain, match_contacts, groups, &contacts);
    LAUNCH(&chain, count_events, groups, &contacts);
    LAUNCH(&chain, write_events, groups, &contacts);
    return end_chain(&chain);
}

bool npr_frame_is_current(const HistoryFrame *frame)
{
    return frame->compared_generation == former_frame(frame)->generation;
}

void npr_end_frame(HistoryFrame *frame, bool succeeded, uint64_t pairs)
{
    npr_history *history = frame->history;
    if (succeeded) history->kept_generation = frame->kept_generation;
    if (succeeded && frame->is_patch) {
        history->toggles.count += frame->toggle_count;
        history->latest->generation = ++history->generations;
    } else if (succeeded) {
        history->latest = frame->cached;
        frame->cached->layout.capacity = (uint32_t)pairs;
    }
    if (history->pending[0] == frame) history->pending[0] = history->pending[1];
    history->pending[1] = NULL;
}
