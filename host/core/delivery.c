/* Every search begins with one attempt at the room that it has, which also gives the exact count.
 * If that was too little, the storage grows and it tries again. Chunks that will never fit together
 * are found a window of rows at a time. */
#include "attempt.h"
#include "chunks.h"
#include "fallback.h"
#include "numbers.h"
#include "outputs.h"
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define WINDOW_FILL 0.8 /* Aims under the room, since an overfull window is scanned again. */
#define WINDOW_GROWTH 8
#define MOST_CANDIDATES_EACH 256 /* For an entity, where the request's own memory is bounded. */

static uint64_t with_headroom(uint64_t count)
{
    return count + count / 4 + 256;
}

/* Makes room for `wanted` pairs, or at least `least`. */
static npr_status reserve(Engine *engine, Delivery *delivery, uint64_t least, uint64_t wanted)
{
    return npr_storage_reserve(engine, &delivery->storage, &delivery->needs, least, wanted);
}

/* Every pair of a history's previous frame may end, so there must be room for those too. */
static npr_status attempt_whole(Engine *engine, Delivery *delivery, uint64_t count, uint64_t wanted)
{
    uint64_t former = delivery->request.history ? npr_former_pairs(&delivery->turn) : 0;
    TRY(reserve(engine, delivery, larger(count, former), larger(wanted, former)));
    return npr_attempt(engine, delivery);
}

static npr_status attempt_window(Engine *engine, Delivery *delivery, uint32_t first_row)
{
    Pass *pass = &delivery->task.pass;
    pass->partial = true;
    pass->first_row = first_row;
    pass->end_row = (uint32_t)smaller(first_row + larger((uint64_t)delivery->windows.rows, 1),
                                      count_of(delivery->task.sets[0]));
    return npr_attempt(engine, delivery);
}

/* Takes at most half of the memory that is left, so that later frames can still grow. The pairs of
 * any one row fit, so narrowing a window always ends. */
static npr_status attempt_chunks(Engine *engine, Delivery *delivery, uint64_t total)
{
    uint64_t most = npr_storage_most(engine, &delivery->storage, &delivery->needs);
    uint64_t least = smaller(total, count_of(delivery->task.sets[1]));
    uint64_t window = larger(npr_chunk_capacity(&delivery->request), engine->tuning.window_pairs);
    window = larger(smaller(window, most / 2), least);
    if (npr_room_of(engine, delivery) < smaller(window, total))
        TRY(reserve(engine, delivery, smaller(window, total),
                    smaller(window, with_headroom(total))));
    const uint64_t room = npr_room_of(engine, delivery);
    if (total <= room) return npr_attempt(engine, delivery);
    /* A pair belongs to its lower row, so the first rows have twice the mean. */
    double in_first_rows = 2 * (double)total / count_of(delivery->task.sets[0]);
    delivery->windows = (Windows){total, WINDOW_FILL * (double)room / in_first_rows};
    return attempt_window(engine, delivery, 0);
}

static npr_status after_window(Engine *engine, Delivery *delivery, uint64_t count)
{
    const Pass pass = delivery->task.pass;
    double share = WINDOW_FILL * pass.capacity / (double)larger(count, 1);
    delivery->windows.rows = (pass.end_row - pass.first_row) * fmin(share, WINDOW_GROWTH);
    if (count > pass.capacity) return attempt_window(engine, delivery, pass.first_row);
    delivery->windows.pairs_left -= smaller(count, delivery->windows.pairs_left);
    return npr_fetch_outputs(engine, delivery);
}

static npr_status attempt_with_new_candidates(Engine *engine, Delivery *delivery)
{
    const npr_output output = delivery->request.output;
    Task *task = &delivery->task;
    const uint64_t entities = larger(count_of(task->sets[0]), count_of(task->sets[1]));
    const uint64_t most = output == NPR_OUTPUT_COUNT || output == NPR_OUTPUT_CHUNKS
                              ? MOST_CANDIDATES_EACH * entities
                              : UINT64_MAX;
    TRY(npr_renew_candidates(engine, task, npr_tally_of(delivery), &delivery->candidates, most));
    return attempt_whole(engine, delivery, 0, 0);
}

static npr_status after_scan(Engine *engine, Delivery *delivery)
{
    const npr_request *request = &delivery->request;
    const Tally *tally = npr_tally_of(delivery);
    const uint64_t count = wide(tally->pairs);
    if (npr_note_audit(&delivery->task, tally)) {
        TRY(npr_prepare_fallback(&delivery->task));
        return attempt_whole(engine, delivery, 0, 0);
    }
    if (npr_lacks_candidates(tally)) return attempt_with_new_candidates(engine, delivery);
    if (delivery->task.pass.partial) return after_window(engine, delivery, count);
    TRY(npr_report_tally(engine, &delivery->task, tally, !delivery->candidates.are_fresh,
                         &delivery->result));
    if (request->max_pairs && count > request->max_pairs) {
        return FAIL(engine, NPR_ERROR_CAPACITY,
                    "there are at least %" PRIu64 " pairs, and request.max_pairs is %" PRIu64,
                    count, request->max_pairs);
    }
    if (request->output == NPR_OUTPUT_COUNT) {
        delivery->phase = PHASE_DONE;
        return NPR_OK;
    }
    if (request->output == NPR_OUTPUT_BUFFER && count > request->capacity) {
        return FAIL(engine, NPR_ERROR_CAPACITY,
                    "there are %" PRIu64 " pairs, and the buffer holds %" PRIu64, count,
                    request->capacity);
    }
    bool is_stale = request->history && !npr_turn_is_current(&delivery->turn);
    bool is_whole = tally->status == STATUS_OK && tally->written == count;
    if (is_whole && !is_stale) return npr_fetch_outputs(engine, delivery);
    if (request->output == NPR_OUTPUT_CHUNKS) return attempt_chunks(engine, delivery, count);
    TRY(npr_storage_check_host(engine, &delivery->storage, &delivery->needs, count));
    return attempt_whole(engine, delivery, count, with_headroom(count));
}

/* Windows go on until every pair, or every row's list, has been delivered. */
static bool has_more_windows(const Delivery *delivery)
{
    const Task *task = &delivery->task;
    if (!task->pass.partial) return false;
    return delivery->request.lists ? task->pass.end_row < count_of(task->sets[0])
                                   : delivery->windows.pairs_left > 0;
}

static npr_status after_fetch(Engine *engine, Delivery *delivery)
{
    npr_result *result = &delivery->result;
    if (delivery->request.output == NPR_OUTPUT_CHUNKS) {
        result->entry_count = 0;
        TRY(npr_hand_over(engine, delivery));
        if (is_task_cancelled(&delivery->task)) return NPR_OK; /* The next step ends it. */
        if (has_more_windows(delivery))
            return attempt_window(engine, delivery, delivery->task.pass.end_row);
    } else {
        result->pairs = npr_output_of(delivery, STORE_PAIRS);
        result->previous_slots = npr_output_of(delivery, STORE_SLOTS);
        result->began = npr_output_of(delivery, STORE_BEGAN);
        result->ended = npr_output_of(delivery, STORE_ENDED);
        result->offsets = npr_output_of(delivery, STORE_OFFSETS);
        result->neighbours = npr_output_of(delivery, STORE_NEIGHBOURS);
        result->shifts = npr_output_of(delivery, STORE_SHIFTS);
        result->distances.float32 = npr_output_of(delivery, STORE_DISTANCES);
    }
    delivery->phase = PHASE_DONE;
    return NPR_OK;
}

/* The scan may have ended anywhere, so no count or candidate is kept. */
static npr_status after_cancel(Engine *engine, Delivery *delivery)
{
    const Tally *tally = npr_tally_of(delivery);
    delivery->result = (npr_result){.tests = wide(tally->tests) + wide(tally->scan_tests)};
    npr_discard_candidates(&delivery->candidates);
    return FAIL(engine, NPR_CANCELLED, "the search was cancelled");
}

static npr_status take_step(Engine *engine, Delivery *delivery)
{
    if (is_task_cancelled(&delivery->task)) return after_cancel(engine, delivery);
    return delivery->phase == PHASE_SCANNING ? after_scan(engine, delivery)
                                             : after_fetch(engine, delivery);
}

static bool may_be_the_devices_fault(npr_status status)
{
    return status == NPR_ERROR_MEMORY || status == NPR_ERROR_DEVICE;
}

static void conclude(Engine *engine, Delivery *delivery, npr_status status)
{
    npr_result *result = &delivery->result;
    delivery->phase = PHASE_DONE;
    delivery->status = status;
    result->ran_again = delivery->attempts > 1;
    snprintf(delivery->message, sizeof delivery->message, "%.255s", engine->message);
    npr_report_statistics(&delivery->task, delivery->request.history, result);
    npr_report_storage(&delivery->storage, result);
    npr_report_storage(&delivery->candidates.storage, result);
    if (may_be_the_devices_fault(status))
        npr_forget_candidates(&delivery->task, &delivery->candidates);
    if (delivery->request.history) npr_end_turn(&delivery->turn, status == NPR_OK, result->count);
}

npr_status npr_begin_delivery(Engine *engine, Delivery *delivery)
{
    const npr_request *request = &delivery->request;
    delivery->result = (npr_result){0};
    delivery->windows = (Windows){0};
    delivery->attempts = 0;
    delivery->needs = npr_needs_of(engine, delivery);
    delivery->candidates.are_fresh = false;
    bool reserves = request->output == NPR_OUTPUT_GROW || request->output == NPR_OUTPUT_DEVICE;
    bool needs_buffers =
        request->output == NPR_OUTPUT_DEVICE || request->history || has_details(request);
    uint64_t least = larger(reserves ? request->capacity : 0, needs_buffers);

    npr_status status = npr_storage_open(engine, &delivery->storage);
    if (status == NPR_OK) status = npr_restore_margins(engine, &delivery->task);
    if (status == NPR_OK && reserves) status = reserve(engine, delivery, least, least);
    if (status == NPR_OK && reserves)
        status = npr_reserve_candidates(engine, &delivery->task, &delivery->candidates,
                                        request->capacity);
    if (status == NPR_OK) status = attempt_whole(engine, delivery, least, least);
    if (status == NPR_OK) return NPR_OK;
    delivery->phase = PHASE_IDLE;
    npr_forget_candidates(&delivery->task, &delivery->candidates);
    if (request->history) npr_end_turn(&delivery->turn, false, 0);
    return status;
}

static void take_steps(Engine *engine, Delivery *delivery, bool wait)
{
    while (is_unfinished(delivery)) {
        npr_status status = engine->backend->reach(engine, &delivery->fence, wait);
        if (status == NPR_PENDING) return;
        if (status == NPR_OK) status = take_step(engine, delivery);
        if (status != NPR_OK || delivery->phase == PHASE_DONE) conclude(engine, delivery, status);
    }
}

/* Frames that share a history end in the order in which they began. */
void npr_advance(Engine *engine, Delivery *delivery, bool wait)
{
    if (!is_unfinished(delivery)) return;
    Delivery *earlier = delivery->request.history ? npr_earlier_delivery(&delivery->turn) : NULL;
    if (earlier) take_steps(engine, earlier, wait);
    if (!earlier || !is_unfinished(earlier)) take_steps(engine, delivery, wait);
}

void npr_settle(Engine *engine, Delivery *delivery)
{
    if (is_unfinished(delivery) && delivery->request.output == NPR_OUTPUT_CHUNKS) {
        (void)engine->backend->reach(engine, &delivery->fence, true);
        conclude(engine, delivery,
                 FAIL(engine, NPR_STOPPED, "a set was destroyed before its chunks were delivered"));
    }
    npr_advance(engine, delivery, true);
}
