/* The host never waits to learn whether an index still serves. It assumes so, and if the tally says
 * otherwise, it builds the index again from the set's own copy of the shapes. */
#include "verlet.h"

#include "base/lattice.h"
#include "base/numbers.h"
#include "result.h"
#include "bvh.h"

#include <string.h>

#define REST 16 /* Updates between two tries of a margin that did not fit. */

/* A GPU keeps pairs, and a CPU runs, which it reads a vector at a time. */
static const Needs *candidate_needs(const Engine *engine)
{
    static const Needs pairs = {.per_pair = {[STORE_PAIRS] = sizeof(npr_pair)}};
    static const Needs runs = {.fixed = {[STORE_PAIRS] = sizeof(uint32_t) * MAX_LANES},
                               .per_pair = {[STORE_PAIRS] = sizeof(uint32_t) * RUN_WORDS}};
    return engine->tuning.profile == PROFILE_GPU ? &pairs : &runs;
}

static Kept kept_in(const Engine *engine, const Storage *storage)
{
    return (Kept){&storage->stores[STORE_PAIRS], &storage->counters,
                  (uint32_t)npr_storage_room(engine, storage, candidate_needs(engine))};
}

npr_status npr_restore_rows(Engine *engine, Task *task, Index *index)
{
    if (index->lacks_rows)
        TRY(engine->backend->unsort(engine, task ? task->stage_ms : NULL, index, ARRAY_CURRENT,
                                    &index->arrays[ARRAY_BY_ROW]));
    index->lacks_rows = false;
    return NPR_OK;
}

static npr_status rebuild(Engine *engine, Task *task, Index *index, bool with_skin)
{
    TRY(npr_restore_rows(engine, task, index));
    index->padded_generation = 0;
    index->is_broken = true;
    TRY(engine->backend->rebuild(engine, index, with_skin));
    index->is_broken = false;
    index->padded_generation = with_skin ? ++engine->generations : 0;
    return NPR_OK;
}

static bool is_same_layout(const Layout *a, const Layout *b)
{
    return a->variant == b->variant && a->method == b->method &&
           a->bvh.sweep_axis == b->bvh.sweep_axis && a->frame.count == b->frame.count &&
           a->frame.has_groups == b->frame.has_groups && npr_same_space(&a->space, &b->space) &&
           memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

npr_status npr_track_set(Engine *engine, Index *index, const Source *source,
                         const Layout *previous)
{
    const bool is_as_before = previous && is_same_layout(previous, &index->layout);
    const bool may_serve = is_as_before && index->padded_generation;
    index->rest = is_as_before && index->rest && !may_serve ? index->rest - 1 : 0;
    TRY(engine->backend->track(engine, index, source, may_serve));
    index->lacks_rows = may_serve;
    return may_serve ? NPR_OK : rebuild(engine, NULL, index, !index->rest);
}

npr_status npr_restore_margins(Engine *engine, Task *task)
{
    for (int set = 0; set < 2; set++) {
        Index *index = task->sets[set];
        if (index->layout.margin > 0 && !index->padded_generation && task->sets[1 - set]->padded_generation)
            TRY(rebuild(engine, task, index, true));
    }
    return NPR_OK;
}

static bool is_padded(const Task *task)
{
    const Index *first = task->sets[0];
    const Index *second = task->sets[1];
    return (first->padded_generation || second->padded_generation) &&
           (first->padded_generation || !count_of(first)) &&
           (second->padded_generation || !count_of(second));
}

static npr_status drop_margins(Engine *engine, Task *task)
{
    for (int set = 0; set < 2; set++) {
        Index *index = task->sets[set];
        if (index->padded_generation || index->is_broken) TRY(rebuild(engine, task, index, false));
    }
    return NPR_OK;
}

void npr_discard_candidates(Candidates *candidates)
{
    candidates->generations[0] = candidates->generations[1] = 0;
}

static bool are_current(const Candidates *candidates, const Task *task, int set)
{
    return candidates->generations[set] == task->sets[set]->padded_generation;
}

/* The pairs come first. */
static uint64_t most_candidates(const Engine *engine, const Storage *storage)
{
    return npr_storage_most(engine, storage, candidate_needs(engine)) / 4;
}

npr_status npr_reserve_candidates(Engine *engine, const Task *task, Candidates *candidates,
                                  uint64_t pairs)
{
    Storage *storage = &candidates->storage;
    const uint64_t room = kept_in(engine, storage).room;
    if (!task->sets[0]->padded_generation || 2 * pairs <= room) return NPR_OK;
    const uint64_t wanted = smaller(2 * pairs, most_candidates(engine, storage));
    if (wanted > room) npr_discard_candidates(candidates);
    return npr_storage_reserve(engine, storage, candidate_needs(engine), wanted, wanted);
}

/* The same share of a pass's `max_pairs`. As there, zero means no limit. */
static uint64_t max_candidates(Pass pass)
{
    return divide_up(smaller(wide(pass.max_pairs), UINT32_MAX), 4);
}

/* The task keeps its own times, so it is lent to the scan. */
static npr_status scan_for_candidates(Engine *engine, Task *task, Candidates *candidates)
{
    const Task own = *task;
    TRY(npr_storage_open(engine, &candidates->storage));
    const Kept kept = kept_in(engine, &candidates->storage);
    task->pass.is_padded = true;
    task->pass.partial = false;
    task->pass.capacity = kept.room;
    task->pass.max_pairs = wide_count(max_candidates(own.pass));
    task->pairs = *kept.candidates;
    task->counters = kept.counters;
    const npr_status status = npr_scan(engine, task);
    task->pass = own.pass;
    task->pairs = own.pairs;
    task->counters = own.counters;
    candidates->are_fresh = true;
    for (int set = 0; set < 2; set++) candidates->generations[set] = task->sets[set]->padded_generation;
    return status;
}

npr_status npr_scan_or_sift(Engine *engine, Task *task, Candidates *candidates)
{
    if (!is_padded(task)) {
        candidates->are_fresh = true;
        TRY(drop_margins(engine, task));
        return npr_scan(engine, task);
    }
    if (!are_current(candidates, task, 0) || !are_current(candidates, task, 1))
        TRY(scan_for_candidates(engine, task, candidates));
    return engine->backend->sift(engine, task, kept_in(engine, &candidates->storage));
}

bool npr_lacks_candidates(const Counters *counters)
{
    return counters->is_outgrown[0] || counters->is_outgrown[1] || counters->skin_is_too_wide ||
           counters->candidates_tested < wide(counters->candidates);
}

npr_status npr_renew_candidates(Engine *engine, Task *task, const Counters *counters,
                                Candidates *candidates, uint64_t most)
{
    Storage *storage = &candidates->storage;
    const uint64_t count = wide(counters->candidates);
    if (!counters->skin_is_too_wide && (counters->is_outgrown[0] || counters->is_outgrown[1])) {
        /* Another search of a set may have seen this first. */
        for (int set = 0; set < 2; set++) {
            if (counters->is_outgrown[set] && are_current(candidates, task, set))
                TRY(rebuild(engine, task, task->sets[set], true));
        }
        return NPR_OK;
    }
    npr_discard_candidates(candidates);
    if (!counters->skin_is_too_wide && !counters->is_stopped &&
        count <= smaller(most, most_candidates(engine, storage)))
        return npr_storage_reserve(engine, storage, candidate_needs(engine), count,
                                   count + count / 4);
    task->sets[0]->rest = task->sets[1]->rest = REST;
    return drop_margins(engine, task);
}

void npr_forget_candidates(const Task *task, Candidates *candidates)
{
    for (int set = 0; set < 2; set++) {
        Index *index = task->sets[set];
        index->is_broken |= index->padded_generation != 0;
        index->padded_generation = candidates->generations[set] = 0;
    }
}
