/* Every search begins with one attempt at the room that it has, which also gives the exact count.
 * If that was too little, the storage grows and it tries again. */
#include "attempt.h"
#include "base/numbers.h"
#include "bvh_rounds.h"
#include "chunk_ranges.h"
#include "chunks.h"
#include "fallback.h"
#include "kept_list.h"
#include "known_pairs.h"
#include "neighbourhoods.h"
#include "outputs.h"
#include "result.h"
#include "watchdog.h"

#include <inttypes.h>
#include <stdio.h>

#define MOST_CANDIDATES_EACH 256 /* For an entity, where the request's own memory is bounded. */

/* Makes room for `wanted` pairs, or at least `least`. */
static npr_status reserve(Engine *engine, SearchState *state, uint64_t least, uint64_t wanted)
{
    return npr_storage_reserve(engine, &state->storage, &state->needs, least, wanted);
}

/* Every pair of a history's previous frame may end, so there must be room for those too. */
static npr_status attempt_whole(Engine *engine, SearchState *state, uint64_t count, uint64_t wanted)
{
    uint64_t former = state->request.history ? npr_former_pairs(&state->frame) : 0;
    TRY(reserve(engine, state, larger(count, former), larger(wanted, former)));
    return npr_attempt(engine, state);
}

static npr_status attempt_with_new_candidates(Engine *engine, SearchState *state)
{
    const npr_output output = state->request.output;
    Task *task = &state->task;
    const uint64_t entities = larger(count_of(task->sets[0]), count_of(task->sets[1]));
    const uint64_t most = output == NPR_OUTPUT_COUNT || output == NPR_OUTPUT_CHUNKS
                              ? MOST_CANDIDATES_EACH * entities
                              : UINT64_MAX;
    TRY(npr_renew_candidates(engine, task, npr_counters_of(state), &state->candidates, most));
    return attempt_whole(engine, state, 0, 0);
}

static npr_status after_whole_scan(Engine *engine, SearchState *state)
{
    const npr_request *request = &state->request;
    const Counters *counters = npr_counters_of(state);
    const uint64_t count = wide(counters->pairs);
    TRY(npr_report_counters(engine, &state->task, counters, !state->candidates.are_fresh,
                            &state->result));
    state->last_count = count;
    if (request->output == NPR_OUTPUT_NEIGHBOURS) TRY(npr_status_of_callbacks(&state->callbacks));
    if (request->max_pairs && count > request->max_pairs) {
        return FAIL(engine, NPR_ERROR_CAPACITY,
                    "there are at least %" PRIu64 " pairs, and request.max_pairs is %" PRIu64,
                    count, request->max_pairs);
    }
    if (request->reduction) return npr_fetch_outputs(engine, state);
    if (!stores_pairs(request)) {
        state->phase = PHASE_DONE;
        return NPR_OK;
    }
    if (request->output == NPR_OUTPUT_BUFFER && count > request->capacity) {
        return FAIL(engine, NPR_ERROR_CAPACITY,
                    "there are %" PRIu64 " pairs, and the buffer holds %" PRIu64, count,
                    request->capacity);
    }
    bool is_stale = request->history && !npr_frame_is_current(&state->frame);
    bool is_whole = counters->status == STATUS_OK && counters->written == count;
    if (is_whole && !is_stale) return npr_fetch_outputs(engine, state);
    if (request->output == NPR_OUTPUT_CHUNKS && !state->task.pass.is_directed) {
        TRY(npr_plan_ranges(engine, state, count, !counters->is_stopped));
        return npr_attempt(engine, state);
    }
    TRY(npr_storage_check_host(engine, &state->storage, &state->needs, count));
    return attempt_whole(engine, state, count, with_headroom(count));
}

static npr_status after_scan(Engine *engine, SearchState *state)
{
    const Counters *counters = npr_counters_of(state);
    if (npr_note_launches(engine, &state->task, counters, &state->launches)) {
        npr_discard_candidates(&state->candidates);
        return attempt_whole(engine, state, 0, 0);
    }
    if (npr_note_rounds(engine, &state->task, counters)) {
        TRY(npr_rebuild_bvh(engine, &state->task));
        return attempt_whole(engine, state, 0, 0);
    }
    if (npr_note_audit(&state->task, counters)) {
        TRY(npr_prepare_fallback(&state->task));
        return attempt_whole(engine, state, 0, 0);
    }
    if (npr_lacks_candidates(counters)) return attempt_with_new_candidates(engine, state);
    if (is_in_ranges(&state->task))
        return npr_note_range(state, counters) ? npr_fetch_outputs(engine, state)
                                               : npr_attempt(engine, state);
    return after_whole_scan(engine, state);
}

static npr_status after_fetch(Engine *engine, SearchState *state)
{
    npr_result *result = &state->result;
    if (state->request.output == NPR_OUTPUT_CHUNKS) {
        result->entry_count = 0;
        TRY(npr_deliver_chunks(engine, state));
        if (is_cancelled(&state->task)) return NPR_OK; /* The next step ends it. */
        if (npr_next_range(state)) return npr_attempt(engine, state);
    } else {
        result->pairs = npr_output_of(state, STORE_PAIRS);
        result->previous_slots = npr_output_of(state, STORE_SLOTS);
        result->began = npr_output_of(state, STORE_BEGAN);
        result->ended = npr_output_of(state, STORE_ENDED);
        result->offsets = npr_output_of(state, STORE_OFFSETS);
        result->neighbours = npr_output_of(state, STORE_NEIGHBOURS);
        result->shifts = npr_output_of(state, STORE_SHIFTS);
        result->distances.float32 = npr_output_of(state, STORE_DISTANCES);
        result->vectors.float32 = npr_output_of(state, STORE_VECTORS);
        result->edge_i = npr_output_of(state, STORE_EDGE_I);
        result->edge_j = npr_output_of(state, STORE_EDGE_J);
        result->times.float32 = npr_output_of(state, STORE_TIMES);
        result->counts = npr_output_of(state, STORE_ROW_COUNTS);
        result->histogram = npr_output_of(state, STORE_HISTOGRAM);
    }
    state->phase = PHASE_DONE;
    return NPR_OK;
}

/* The scan may have ended anywhere, so no count or candidate is kept. */
static npr_status after_cancel(Engine *engine, SearchState *state)
{
    const Counters *counters = npr_counters_of(state);
    state->result = (npr_result){.tests = wide(counters->tests) + wide(counters->scan_tests)};
    npr_discard_candidates(&state->candidates);
    return FAIL(engine, NPR_CANCELLED, "the search was cancelled");
}

static npr_status take_step(Engine *engine, SearchState *state)
{
    if (is_cancelled(&state->task)) return after_cancel(engine, state);
    return state->phase == PHASE_SCANNING ? after_scan(engine, state) : after_fetch(engine, state);
}

static bool may_be_the_devices_fault(npr_status status)
{
    return status == NPR_ERROR_MEMORY || status == NPR_ERROR_DEVICE;
}

static void conclude(Engine *engine, SearchState *state, npr_status status)
{
    npr_result *result = &state->result;
    state->phase = PHASE_DONE;
    state->status = status;
    result->ran_again = state->attempts > 1;
    npr_keep_list(state, state->attempts == 0);
    snprintf(state->message, sizeof state->message, "%.255s", engine->message.text);
    npr_report_statistics(&state->task, state->request.history, result);
    npr_report_storage(&state->storage, result);
    npr_report_storage(&state->candidates.storage, result);
    result->pair_bytes += npr_bytes_of_callbacks(&state->callbacks);
    if (may_be_the_devices_fault(status))
        npr_discard_verlet_lists(&state->task, &state->candidates);
    if (state->request.history)
        npr_end_frame(&state->frame, status == NPR_OK && state->attempts, result->count);
}

static uint64_t workload_of(const SearchState *state)
{
    const npr_request *request = &state->request;
    const Task *task = &state->task;
    const uint64_t outputs = request->output | request->lists << 3 | request->sorted << 5 |
                             request->shifts << 6 | request->distances << 7 | task->spec.kind << 8 |
                             request->reduction << 12 | request->candidates << 14;
    return outputs << 32 | npr_workload_of(&task->sets[0]->layout) << 16 |
           npr_workload_of(&task->sets[1]->layout);
}

static npr_status first_attempt(Engine *engine, SearchState *state)
{
    const npr_request *request = &state->request;
    const bool reserves =
        request->output == NPR_OUTPUT_GROW || request->output == NPR_OUTPUT_DEVICE;
    const bool needs_buffers = request->output == NPR_OUTPUT_DEVICE || request->history ||
                               request->reduction ||
                               (has_details(request) && stores_pairs(request));
    const uint64_t least =
        larger(reserves && stores_pairs(request) ? request->capacity : 0, needs_buffers);
    bool is_served = false;
    TRY(npr_storage_open(engine, &state->storage));
    TRY(npr_restore_skins(engine, &state->task));
    TRY(npr_check_kept_list(engine, state, &is_served));
    if (is_served) {
        conclude(engine, state, NPR_OK);
        return NPR_OK;
    }
    TRY(npr_complete_rounds(engine, &state->task));
    if (request->output == NPR_OUTPUT_NEIGHBOURS)
        TRY(npr_open_callbacks(engine, &state->callbacks, request));
    if (reserves) TRY(reserve(engine, state, least, least));
    if (reserves && !request->candidates)
        TRY(npr_reserve_candidates(engine, &state->task, &state->candidates, request->capacity));
    const uint64_t known = npr_room_for_known_pairs(state);
    return attempt_whole(engine, state, larger(least, known),
                         larger(least, known ? with_headroom(known) : 0));
}

npr_status npr_begin_search(Engine *engine, SearchState *state)
{
    state->result = (npr_result){0};
    state->ranges = (Ranges){0};
    state->attempts = 0;
    state->needs = npr_needs_of(engine, state);
    state->candidates.are_fresh = false;
    state->task.times = &state->times;
    state->task.pass.launches = max_uint(state->launches, 1);
    npr_restart_times(engine, &state->times, workload_of(state));
    const npr_status status = first_attempt(engine, state);
    if (status == NPR_OK) return NPR_OK;
    state->phase = PHASE_IDLE;
    npr_discard_verlet_lists(&state->task, &state->candidates);
    if (state->request.history) npr_end_frame(&state->frame, false, 0);
    return status;
}

static void take_steps(Engine *engine, SearchState *state, bool wait)
{
    while (is_unfinished(state)) {
        npr_status status = engine->runtime->wait(engine, &state->event, wait);
        if (status == NPR_PENDING) return;
        if (status == NPR_OK) status = take_step(engine, state);
        if (status != NPR_OK || state->phase == PHASE_DONE) conclude(engine, state, status);
    }
}

/* Frames that share a history end in the order in which they began. */
void npr_advance(Engine *engine, SearchState *state, bool wait)
{
    if (!is_unfinished(state)) return;
    SearchState *earlier = state->request.history ? npr_earlier_search(&state->frame) : NULL;
    if (earlier) take_steps(engine, earlier, wait);
    if (!earlier || !is_unfinished(earlier)) take_steps(engine, state, wait);
}

void npr_settle(Engine *engine, SearchState *state)
{
    if (is_unfinished(state) && state->request.output == NPR_OUTPUT_CHUNKS) {
        (void)engine->runtime->wait(engine, &state->event, true);
        conclude(engine, state,
                 FAIL(engine, NPR_STOPPED, "a set was destroyed before its chunks were delivered"));
    }
    npr_advance(engine, state, true);
}

void npr_release_search_state(Engine *engine, SearchState *state)
{
    npr_storage_release(engine, &state->storage);
    npr_storage_release(engine, &state->candidates.storage);
    engine->runtime->release_event(engine, &state->event);
    engine->runtime->drain(engine);
    npr_release_bin_edges(engine, &state->bin_edges);
    npr_release_callbacks(&state->callbacks);
}
