/* The host never waits to learn whether an index still serves. It assumes so, and if the tally says
 * otherwise, it builds the index again from the set's own copy of the shapes. */
#include "margin.h"

#include "lattice.h"
#include "numbers.h"
#include "report.h"
#include "tree.h"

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
    return (Kept){&storage->stores[STORE_PAIRS], &storage->tally,
                  (uint32_t)npr_storage_room(engine, storage, candidate_needs(engine))};
}

npr_status npr_restore_rows(Engine *engine, Task *task, Workspace *work)
{
    if (work->lacks_rows)
        TRY(engine->backend->unsort(engine, task ? task->stage_ms : NULL, work, ARRAY_CURRENT,
                                    &work->arrays[ARRAY_BY_ROW]));
    work->lacks_rows = false;
    return NPR_OK;
}

static npr_status rebuild(Engine *engine, Task *task, Workspace *work, bool padded)
{
    TRY(npr_restore_rows(engine, task, work));
    work->padded_edition = 0;
    work->is_broken = true;
    TRY(engine->backend->rebuild(engine, work, padded));
    work->is_broken = false;
    work->padded_edition = padded ? ++engine->editions : 0;
    return NPR_OK;
}

static bool is_same_layout(const Layout *a, const Layout *b)
{
    return a->form == b->form && a->method == b->method &&
           a->tree.sweep_axis == b->tree.sweep_axis && a->frame.count == b->frame.count &&
           a->frame.has_groups == b->frame.has_groups && npr_same_space(&a->space, &b->space) &&
           memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

npr_status npr_track_set(Engine *engine, Workspace *work, const Source *source,
                         const Layout *previous)
{
    const bool is_as_before = previous && is_same_layout(previous, &work->layout);
    const bool may_serve = is_as_before && work->padded_edition;
    work->rest = is_as_before && work->rest && !may_serve ? work->rest - 1 : 0;
    TRY(engine->backend->track(engine, work, source, may_serve));
    work->lacks_rows = may_serve;
    return may_serve ? NPR_OK : rebuild(engine, NULL, work, !work->rest);
}

npr_status npr_restore_margins(Engine *engine, Task *task)
{
    for (int set = 0; set < 2; set++) {
        Workspace *work = task->sets[set];
        if (work->layout.margin > 0 && !work->padded_edition && task->sets[1 - set]->padded_edition)
            TRY(rebuild(engine, task, work, true));
    }
    return NPR_OK;
}

static bool is_padded(const Task *task)
{
    const Workspace *first = task->sets[0];
    const Workspace *second = task->sets[1];
    return (first->padded_edition || second->padded_edition) &&
           (first->padded_edition || !count_of(first)) &&
           (second->padded_edition || !count_of(second));
}

static npr_status drop_margins(Engine *engine, Task *task)
{
    for (int set = 0; set < 2; set++) {
        Workspace *work = task->sets[set];
        if (work->padded_edition || work->is_broken) TRY(rebuild(engine, task, work, false));
    }
    return NPR_OK;
}

void npr_discard_candidates(Candidates *candidates)
{
    candidates->editions[0] = candidates->editions[1] = 0;
}

static bool are_current(const Candidates *candidates, const Task *task, int set)
{
    return candidates->editions[set] == task->sets[set]->padded_edition;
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
    if (!task->sets[0]->padded_edition || 2 * pairs <= room) return NPR_OK;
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
    task->tally = kept.tally;
    const npr_status status = npr_scan(engine, task);
    task->pass = own.pass;
    task->pairs = own.pairs;
    task->tally = own.tally;
    candidates->are_fresh = true;
    for (int set = 0; set < 2; set++) candidates->editions[set] = task->sets[set]->padded_edition;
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

bool npr_lacks_candidates(const Tally *tally)
{
    return tally->is_outgrown[0] || tally->is_outgrown[1] || tally->lacks_room ||
           tally->sifted < wide(tally->candidates);
}

npr_status npr_renew_candidates(Engine *engine, Task *task, const Tally *tally,
                                Candidates *candidates, uint64_t most)
{
    Storage *storage = &candidates->storage;
    const uint64_t count = wide(tally->candidates);
    if (!tally->lacks_room && (tally->is_outgrown[0] || tally->is_outgrown[1])) {
        /* Another search of a set may have seen this first. */
        for (int set = 0; set < 2; set++) {
            if (tally->is_outgrown[set] && are_current(candidates, task, set))
                TRY(rebuild(engine, task, task->sets[set], true));
        }
        return NPR_OK;
    }
    npr_discard_candidates(candidates);
    if (!tally->lacks_room && !tally->is_stopped &&
        count <= smaller(most, most_candidates(engine, storage)))
        return npr_storage_reserve(engine, storage, candidate_needs(engine), count,
                                   count + count / 4);
    task->sets[0]->rest = task->sets[1]->rest = REST;
    return drop_margins(engine, task);
}

void npr_forget_candidates(const Task *task, Candidates *candidates)
{
    for (int set = 0; set < 2; set++) {
        Workspace *work = task->sets[set];
        work->is_broken |= work->padded_edition != 0;
        work->padded_edition = candidates->editions[set] = 0;
    }
}
