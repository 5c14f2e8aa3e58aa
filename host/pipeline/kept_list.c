#include "kept_list.h"

static uint64_t latest_frame_of(const npr_history *history)
{
    return history && history->latest ? history->latest->generation : 0;
}

static bool asks_the_same(const npr_request *a, const npr_request *b)
{
    return a->output == b->output && a->sorted == b->sorted && a->buffer == b->buffer &&
           a->capacity == b->capacity && a->history == b->history && a->lists == b->lists &&
           a->oriented_by_id == b->oriented_by_id && a->max_pairs == b->max_pairs &&
           a->against == b->against;
}

static bool is_current(const SearchState *state)
{
    const KeptList *kept = &state->kept;
    const npr_history *history = state->request.history;
    bool current = kept->is_valid && asks_the_same(&kept->request, &state->request);
    for (int set = 0; set < 2; set++)
        current &= kept->generations[set] == state->task.sets[set]->verlet.generation;
    return current && (!history || (latest_frame_of(history) == kept->history_frame &&
                                    !npr_earlier_search(&state->frame)));
}

/* The summary on a device must not go on showing the events of the last rebuild. */
static npr_status clear_events(Engine *engine, SearchState *state)
{
    static const uint32_t none[2];
    const Chain untimed = {.engine = engine};
    npr_result *result = &state->kept.result;
    if (result->began_count || result->ended_count)
        engine->runtime->write(&untimed, &state->storage.counters, offsetof(Counters, began),
                               sizeof none, none);
    result->began_count = result->ended_count = result->tests = 0;
    result->began = result->ended = NULL;
    result->previous_slots = NULL;
    return engine->runtime->record(engine, &state->event);
}

npr_status npr_check_kept_list(Engine *engine, SearchState *state, bool *serves)
{
    *serves = false;
    if (state->request.candidates) TRY(npr_settle_skins(engine, &state->task, &state->event));
    *serves = state->request.candidates && is_current(state);
    state->kept.is_valid = *serves;
    if (!*serves) return NPR_OK;
    TRY(clear_events(engine, state));
    state->result = state->kept.result;
    return NPR_OK;
}

void npr_keep_list(SearchState *state, bool was_served)
{
    KeptList *kept = &state->kept;
    if (!state->request.candidates || state->status != NPR_OK) return;
    state->result.rebuilt = !was_served;
    state->result.within_margin = was_served;
    if (was_served) return;
    kept->request = state->request;
    kept->result = state->result;
    kept->history_frame = state->request.history ? state->frame.cached->generation : 0;
    kept->is_valid = kept->generations[0] && kept->generations[1];
}
