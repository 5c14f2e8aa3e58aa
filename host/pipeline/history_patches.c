/* A frame whose events are known leaves the history's pair cache alone, and only notes the pairs
 * that began and ended, as toggles. The cache takes them in when it is next read. Such frames are
 * on the C path, within one set, and change no id. */
#include "history.h"

#include "search_state.h"

npr_status npr_patch_frame(Engine *engine, HistoryFrame *frame, const KnownPairs *known,
                           uint32_t rows)
{
    npr_history *history = frame->history;
    PairList *toggles = &history->toggles;
    frame->is_patch = true;
    frame->compared_generation = history->latest->generation;
    frame->kept_generation = known->generation;
    frame->toggle_count = known->began.count + known->ended.count;
    TRY(npr_reserve_pairs(engine, toggles, toggles->count + frame->toggle_count));
    npr_copy_pairs(npr_copy_pairs(pairs_in(toggles) + toggles->count, known->began), known->ended);
    history->patched_rows = max_uint(rows, toggles->count ? history->patched_rows : 0);
    return NPR_OK;
}

void npr_settle_patch(Engine *engine, npr_history *history)
{
    const HistoryFrame *frame = history->pending[0];
    if (frame && frame->is_patch) npr_advance(engine, frame->state, true);
}

static uint32_t *words_at(const CachedFrame *cached, uint64_t offset)
{
    return (uint32_t *)cached->buffer.host + offset;
}

npr_status npr_apply_patches(Engine *engine, npr_history *history, bool is_patch)
{
    PairList *toggles = &history->toggles;
    const CachedFrame *then = history->latest;
    if (!toggles->count || (is_patch && !toggles_are_due(toggles, then->layout.capacity)))
        return NPR_OK;
    CachedFrame *now = &history->cached[then == history->cached];
    CacheLayout layout = then->layout;
    layout.counts[0] = max_uint(layout.counts[0], history->patched_rows);
    layout.capacity += toggles->count;
    TRY(npr_sort_pairs(engine, toggles, &history->spare));
    TRY(npr_reserve_cache(engine, history, now, layout));
    layout = now->layout;

    /* The ids and their table are in the same place in both. */
    memcpy(now->buffer.host, then->buffer.host, (size_t)layout.former_rows[0] * WORD);
    const PairSpan before = {(const Pair *)words_at(then, then->layout.pairs),
                             then->layout.capacity};
    Pair *pairs = (Pair *)words_at(now, layout.pairs);
    const uint32_t count = npr_toggle_pairs(before, span_of(toggles), pairs);
    uint32_t *first_slots = words_at(now, layout.first_slots);
    for (uint32_t row = 0; row < layout.counts[0]; row++) first_slots[row] = NO_SLOT;
    for (uint32_t slot = count; slot-- > 0;) first_slots[pairs[slot].i] = slot;

    ((CacheHead *)now->buffer.host)->pair_count = now->layout.capacity = count;
    now->generation = then->generation;
    history->latest = now;
    toggles->count = 0;
    return NPR_OK;
}
