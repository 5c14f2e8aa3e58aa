#include "chunk_ranges.h"

#include "base/numbers.h"
#include "chunks.h"
#include "outputs.h"

#include <math.h>

#define FILL 0.8 /* Aims under the room, since an overfull range is scanned again. */
#define GROWTH 8
#define FIRST_SHARE 256 /* Of the positions, where nothing is known of their pairs. */

static bool goes_by_position(const SearchState *state)
{
    const npr_request *request = &state->request;
    return request->output == NPR_OUTPUT_CHUNKS && !request->sorted && !request->lists &&
           !request->max_pairs && state->task.sets[0]->layout.margin == 0 &&
           state->task.sets[1]->layout.margin == 0;
}

static uint32_t entities_in(const SearchState *state)
{
    const Task *task = &state->task;
    return count_of(task->sets[0]) +
           (goes_by_position(state) && has_two_sets(task) ? count_of(task->sets[1]) : 0);
}

/* The pairs of any one entity must fit, so that narrowing a range always ends. */
static uint64_t most_of_one(const SearchState *state)
{
    return larger(count_of(state->task.sets[1]),
                  goes_by_position(state) ? count_of(state->task.sets[0]) : 0);
}

/* At most half of the memory that is left, so that later frames can still grow. */
static uint64_t pairs_at_once(const Engine *engine, const SearchState *state, uint64_t least)
{
    const uint64_t most = npr_storage_most(engine, &state->storage, &state->needs);
    const uint64_t wanted =
        larger(npr_chunk_capacity(&state->request), engine->tuning.window_pairs);
    return larger(smaller(wanted, most / 2), least);
}

uint64_t npr_most_before_ranges(const Engine *engine, const SearchState *state)
{
    if (!goes_by_position(state) || is_in_ranges(&state->task)) return 0;
    return larger(pairs_at_once(engine, state, most_of_one(state)), state->sink.capacity);
}

static Range range_of(const Task *task)
{
    return task->pass.partial ? (Range){task->pass.first_row, task->pass.end_row} : task->owners;
}

static void begin_range(SearchState *state, uint32_t first)
{
    const uint32_t end =
        (uint32_t)smaller(first + larger((uint64_t)state->ranges.length, 1), entities_in(state));
    Pass *pass = &state->task.pass;
    if (goes_by_position(state)) {
        state->task.owners = (Range){first, end};
        return;
    }
    pass->partial = true;
    pass->first_row = first;
    pass->end_row = end;
}

npr_status npr_plan_ranges(Engine *engine, SearchState *state, uint64_t total, bool is_exact)
{
    const uint64_t at_once = pairs_at_once(engine, state, smaller(total, most_of_one(state)));
    TRY(npr_storage_reserve(engine, &state->storage, &state->needs, smaller(at_once, total),
                            smaller(at_once, with_headroom(total))));
    const double room = (double)npr_room_of(engine, state);
    if (is_exact && (double)total <= room) return NPR_OK;
    /* A pair belongs to its lower row, so the first rows have twice the mean. */
    const double share = is_exact ? FILL * room / (2 * (double)total) : 1.0 / FIRST_SHARE;
    state->ranges = (Ranges){is_exact ? total : UINT64_MAX, share * entities_in(state)};
    if (goes_by_position(state)) state->result.count = state->result.tests = 0;
    begin_range(state, 0);
    return NPR_OK;
}

bool npr_note_range(SearchState *state, const Counters *counters)
{
    const Range range = range_of(&state->task);
    const uint64_t count = wide(counters->pairs);
    const double share = FILL * state->sink.capacity / (double)larger(count, 1);
    state->ranges.length = (range.end - range.begin) * fmin(share, GROWTH);
    if (count > state->sink.capacity) {
        begin_range(state, range.begin);
        return false;
    }
    state->ranges.pairs_left -= smaller(count, state->ranges.pairs_left);
    if (!goes_by_position(state)) return true;
    state->result.count += count;
    state->result.tests += wide(counters->tests);
    return true;
}

bool npr_next_range(SearchState *state)
{
    const uint32_t first = range_of(&state->task).end;
    const bool has_more = is_in_ranges(&state->task) && first < entities_in(state) &&
                          (state->request.lists || state->ranges.pairs_left > 0);
    if (has_more) begin_range(state, first);
    return has_more;
}
