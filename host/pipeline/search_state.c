/* Every search begins with one attempt at the room that it has, which also gives the exact count.
 * If that was too little, the storage grows and it tries again. Chunks that will never fit together
 * are found a range of rows at a time. */
#include "attempt.h"
#include "base/numbers.h"
#include "bvh_rounds.h"
#include "chunks.h"
#include "fallback.h"
#include "outputs.h"
#include "result.h"
#include "watchdog.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define RANGE_FILL 0.8 /* Aims under the room, since an overfull range is scanned again. */
#define RANGE_GROWTH 8
#define MOST_CANDIDATES_EACH 256 /* For an entity, where the request's own memory is bounded. */

static uint64_t with_headroom(uint64_t count)
{
    return count + count / 4 + 256;
}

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

static npr_status attempt_range(Engine *engine, SearchState *state, uint32_t first_row)
{
    Pass *pass = &state->task.pass;
    pass->partial = true;
    pass->first_row = first_row;
    pass->end_row = (uint32_t)smaller(first_row + larger((uint64_t)state->ranges.rows, 1),
                                      count_of(state->task.sets[0]));
    return npr_attempt(engine, state);
}

/* Takes at most half of the memory that is left, so that later frames can still grow. The pairs of
 * any one row fit, so narrowing a range always ends. */
static npr_status attempt_chunks(Engine *engine, SearchState *state, uint64_t total)
{
    uint64_t most = npr_storage_most(engine, &state->storage, &state->needs);
    uint64_t least = smaller(total, count_of(state->task.sets[1]));
    uint64_t at_once = larger(npr_chunk_capacity(&state->request), engine->tuning.window_pairs);
    at_once = larger(smaller(at_once, most / 2), least);
    if (npr_room_of(engine, state) < smaller(at_once, total))
        TRY(reserve(engine, state, smaller(at_once, total),
                    smaller(at_once, with_headroom(total))));
    const uint64_t room = npr_room_of(engine, state);
    if (total <= room) return npr_attempt(engine, state);
    /* A pair belongs to its lower row, so the first rows have twice the mean. */
    double in_first_rows = 2 * (double)total / count_of(state->task.sets[0]);
    state->ranges = (RowRanges){total, RANGE_FILL * (double)room / in_first_rows};
    return attempt_range(engine, state, 0);
}

static npr_status after_range(Engine *engine, SearchState *state, uint64_t count)
{
    const Pass pass = state->task.pass;
    const uint32_t capacity = state->sink.capacity;
    double share = RANGE_FILL * capacity / (double)larger(count, 1);
    state->ranges.rows = (pass.end_row - pass.first_row) * fmin(share, RANGE_GROWTH);
    if (count > capacity) return attempt_range(engine, state, pass.first_row);
    state->ranges.pairs_left -= smaller(count, state->ranges.pairs_left);
    return npr_fetch_outputs(engine, state);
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

static npr_status after_scan(Engine *engine, SearchState *state)
{
    const npr_request *request = &state->request;
    const Counters *counters = npr_counters_of(state);
    const uint64_t count = wide(counters->pairs);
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
    if (state->task.pass.partial) return after_range(engine, state, count);
    TRY(npr_report_counters(engine, &state->task, counters, !state->candidates.are_fresh,
                            &state->result));
    if (request->max_pairs && count > request->max_pairs) {
        return FAIL(engine, NPR_ERROR_CAPACITY,
                    "there are at least %" PRIu64 " pairs, and request.max_pairs is %" PRIu64,
                    count, request->max_pairs);
    }
    if (request->output == NPR_OUTPUT_COUNT) {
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
    if (request->output == NPR_OUTPUT_CHUNKS) return attempt_chunks(engine, state, count);
    TRY(npr_storage_check_host(engine, &state->storage, &state->needs, count));
    return attempt_whole(engine, state, count, with_headroom(count));
}

/* Ranges of rows follow until every pair, or every row's list, has been delivered. */
static bool has_more_ranges(const SearchState *state)
{
    const Task *task = &state->task;
    if (!task->pass.partial) return false;
    return state->request.lists ? task->pass.end_row < count_of(task->sets[0])
                                : state->ranges.pairs_left > 0;
}

static npr_status after_fetch(Engine *engine, SearchState *state)
{
    npr_result *result = &state->result;
    if (state->request.output == NPR_OUTPUT_CHUNKS) {
        result->entry_count = 0;
        TRY(npr_deliver_chunks(engine, state));
        if (is_cancelled(&state->task)) return NPR_OK; /* The next step ends it. */
        if (has_more_ranges(state)) return attempt_range(engine, state, state->task.pass.end_row);
    } else {
        result->pairs = npr_output_of(state, STORE_PAIRS);
        result->previous_slots = npr_output_of(state, STORE_SLOTS);
        result->began = npr_output_of(state, STORE_BEGAN);
        result->ended = npr_output_of(state, STORE_ENDED);
        result->offsets = npr_output_of(state, STORE_OFFSETS);
        result->neighbours = npr_output_of(state, STORE_NEIGHBOURS);
        result->shifts = npr_output_of(state, STORE_SHIFTS);
        result->distances.float32 = npr_output_of(state, STORE_DISTANCES);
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
    snprintf(state->message, sizeof state->message, "%.255s", engine->message.text);
    npr_report_statistics(&state->task, state->request.history, result);
    npr_report_storage(&state->storage, result);
    npr_report_storage(&state->candidates.storage, result);
    if (may_be_the_devices_fault(status))
        npr_discard_verlet_lists(&state->task, &state->candidates);
    if (state->request.history) npr_end_frame(&state->frame, status == NPR_OK, result->count);
}

static uint64_t workload_of(const SearchState *state)
{
    const npr_request *request = &state->request;
    const Task *task = &state->task;
    const uint64_t outputs = request->output | request->lists << 3 | request->sorted << 5 |
                             request->shifts << 6 | request->distances << 7 | task->spec.kind << 8;
    return outputs << 32 | npr_workload_of(&task->sets[0]->layout) << 16 |
           npr_workload_of(&task->sets[1]->layout);
}

npr_status npr_begin_search(Engine *engine, SearchState *state)
{
    const npr_request *request = &state->request;
    state->result = (npr_result){0};
    state->ranges = (RowRanges){0};
    state->attempts = 0;
    state->needs = npr_needs_of(engine, state);
    state->candidates.are_fresh = false;
    state->task.times = &state->times;
    state->task.pass.launches = max_uint(state->launches, 1);
    npr_restart_times(engine, &state->times, workload_of(state));
    npr_choose_stages(state);
    bool reserves = request->output == NPR_OUTPUT_GROW || request->output == NPR_OUTPUT_DEVICE;
    bool needs_buffers =
        request->output == NPR_OUTPUT_DEVICE || request->history || has_details(request);
    uint64_t least = larger(reserves ? request->capacity : 0, needs_buffers);

    npr_status status = npr_storage_open(engine, &state->storage);
    if (status == NPR_OK) status = npr_restore_skins(engine, &state->task);
    if (status == NPR_OK) status = npr_complete_rounds(engine, &state->task);
    if (status == NPR_OK && reserves) status = reserve(engine, state, least, least);
    if (status == NPR_OK && reserves)
        status =
            npr_reserve_candidates(engine, &state->task, &state->candidates, request->capacity);
    if (status == NPR_OK) status = attempt_whole(engine, state, least, least);
    if (status == NPR_OK) return NPR_OK;
    state->phase = PHASE_IDLE;
    npr_discard_verlet_lists(&state->task, &state->candidates);
    if (request->history) npr_end_frame(&state->frame, false, 0);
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
