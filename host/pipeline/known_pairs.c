#include "known_pairs.h"

#include "base/numbers.h"
#include "outputs.h"

uint64_t npr_room_for_known_pairs(const SearchState *state)
{
    const KnownPairs *known = &state->task.known;
    return stores_pairs(&state->request) ? larger(known->count, known->ended.count) : 0;
}

npr_status npr_copy_known_pairs(Engine *engine, SearchState *state)
{
    (void)engine;
    const KnownPairs *known = &state->task.known;
    const SinkBuffers *sink = &state->sink;
    const bool fits = sink->kind == SINK_COUNT || known->count <= sink->capacity;
    const bool is_stored = fits && sink->kind == SINK_PAIRS;
    *(Counters *)sink->counters->host =
        (Counters){.pairs = {known->count, 0},
                   .written = is_stored ? known->count : 0,
                   .status = fits ? STATUS_OK : STATUS_CAPACITY,
                   .tests = {(uint32_t)known->tests, (uint32_t)(known->tests >> 32)},
                   .faults = {NO_FAULT, NO_FAULT},
                   .repeated_ids = {NO_ROW, NO_ROW},
                   .overreach = {NO_OVERREACH, NO_OVERREACH}};
    if (is_stored)
        npr_copy_pairs(npr_copy_pairs(sink->pairs.host, known->parts[0]), known->parts[1]);
    state->candidates.are_fresh = !known->within_margin;
    state->times.ms[NPR_STAGE_SCAN] = known->ms;
    return NPR_OK;
}

static void write_contacts(PairSpan events, const uint64_t *ids, Contact *contacts)
{
    for (uint32_t k = 0; k < events.count; k++) {
        const Pair pair = events.pairs[k];
        const uint64_t a = ids ? ids[pair.i] : pair.i;
        const uint64_t b = ids ? ids[pair.j] : pair.j;
        contacts[k] = (Contact){smaller(a, b), larger(a, b)};
    }
}

static void number_slots(uint32_t *slots, Range range, uint32_t first)
{
    for (size_t k = range.begin; k < range.end; k++) slots[k] = first++;
}

/* Between two events, the pairs keep their order and their distance from their previous slots. */
static void write_previous_slots(const KnownPairs *known, uint32_t *slots)
{
    const PairSpan began = known->began;
    const PairSpan ended = known->ended;
    uint32_t done = 0;
    uint32_t b = 0;
    uint32_t e = 0;
    while (b < began.count || e < ended.count) {
        const bool begins = e == ended.count || (b < began.count && pair_key(began.pairs[b]) <
                                                                        pair_key(ended.pairs[e]));
        const uint32_t slot =
            npr_rank_of_pair(known->parts[0], begins ? began.pairs[b] : ended.pairs[e]);
        number_slots(slots, (Range){done, slot}, done - b + e);
        if (begins) slots[slot] = NO_SLOT;
        done = slot + begins;
        b += begins;
        e += !begins;
    }
    number_slots(slots, (Range){done, known->count}, done - b + e);
}

npr_status npr_write_known_events(Engine *engine, SearchState *state)
{
    const KnownPairs *known = &state->task.known;
    const Index *set = state->task.sets[0];
    Counters *counters = state->sink.counters->host;
    TRY(npr_patch_frame(engine, &state->frame, known, count_of(set)));
    if (counters->status != STATUS_OK) return NPR_OK;
    write_contacts(known->began, array_at(set, ARRAY_IDS), store_at(state, STORE_BEGAN));
    write_contacts(known->ended, array_at(set, ARRAY_IDS), store_at(state, STORE_ENDED));
    counters->began = known->began.count;
    counters->ended = known->ended.count;
    if (!state->request.events_only) write_previous_slots(known, store_at(state, STORE_SLOTS));
    return NPR_OK;
}
