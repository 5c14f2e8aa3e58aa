/* The host never waits to learn whether an index still serves. It assumes so, and if the tally says
 * otherwise, it builds the index again from the set's own copy of the shapes. */
#include "margin.h"

#include "lattice.h"
#include "numbers.h"
#include "report.h"

#include <string.h>

static const Needs CANDIDATES = {.per_pair = {[STORE_PAIRS] = sizeof(npr_pair)}};

static npr_status rebuild(Engine *engine, Workspace *work, bool padded)
{
    work->padded_edition = 0;
    work->is_broken = true;
    TRY(engine->backend->rebuild(engine, work, padded));
    work->is_broken = false;
    work->padded_edition = padded ? ++engine->editions : 0;
    return NPR_OK;
}

static bool is_same_layout(const Layout *a, const Layout *b)
{
    return a->form == b->form && a->frame.count == b->frame.count &&
           a->frame.has_groups == b->frame.has_groups && npr_same_space(&a->space, &b->space) &&
           memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

npr_status npr_track_set(Engine *engine, Workspace *work, const Source *source,
                         const Layout *previous)
{
    const bool may_serve =
        previous && work->padded_edition && is_same_layout(previous, &work->layout);
    TRY(engine->backend->track(engine, work, source, may_serve));
    return may_serve ? NPR_OK : rebuild(engine, work, true);
}

static npr_status drop_margins(Engine *engine, const Task *task)
{
    for (int set = 0; set < 2; set++) {
        Workspace *work = task->sets[set];
        if (work->padded_edition || work->is_broken) TRY(rebuild(engine, work, false));
    }
    return NPR_OK;
}

static bool are_current(const Candidates *candidates, const Task *task, int set)
{
    return candidates->editions[set] == task->sets[set]->padded_edition;
}

/* The task keeps its own times, so it is lent to the scan. */
static npr_status scan_for_candidates(Engine *engine, Task *task, Candidates *candidates)
{
    const Task own = *task;
    TRY(npr_storage_open(engine, &candidates->storage));
    task->pass.partial = false;
    task->pass.capacity = (uint32_t)npr_storage_room(engine, &candidates->storage, &CANDIDATES);
    task->pairs = candidates->storage.stores[STORE_PAIRS];
    task->tally = &candidates->storage.tally;
    const npr_status status = engine->backend->scan(engine, task);
    task->pass = own.pass;
    task->pairs = own.pairs;
    task->tally = own.tally;
    candidates->are_fresh = true;
    for (int set = 0; set < 2; set++) candidates->editions[set] = task->sets[set]->padded_edition;
    return status;
}

npr_status npr_scan_or_sift(Engine *engine, Task *task, Candidates *candidates)
{
    if (!task->sets[0]->padded_edition || !task->sets[1]->padded_edition) {
        candidates->are_fresh = true;
        TRY(drop_margins(engine, task));
        return engine->backend->scan(engine, task);
    }
    if (!are_current(candidates, task, 0) || !are_current(candidates, task, 1))
        TRY(scan_for_candidates(engine, task, candidates));
    return engine->backend->sift(engine, task, &candidates->storage.stores[STORE_PAIRS],
                                 &candidates->storage.tally);
}

bool npr_lacks_candidates(const Tally *tally)
{
    return tally->is_outgrown[0] || tally->is_outgrown[1] || tally->lacks_room ||
           tally->sifted < wide(tally->candidates);
}

npr_status npr_renew_candidates(Engine *engine, const Task *task, const Tally *tally,
                                Candidates *candidates, uint64_t most)
{
    Storage *storage = &candidates->storage;
    const uint64_t count = wide(tally->candidates);
    if (tally->is_outgrown[0] || tally->is_outgrown[1]) {
        /* Another search of a set may have seen this first. */
        for (int set = 0; set < 2; set++) {
            if (tally->is_outgrown[set] && are_current(candidates, task, set))
                TRY(rebuild(engine, task->sets[set], true));
        }
        return NPR_OK;
    }
    candidates->editions[0] = candidates->editions[1] = 0;
    most = smaller(most,
                   npr_storage_most(engine, storage, &CANDIDATES) / 4); /* The pairs come first. */
    if (tally->lacks_room || count > most) return drop_margins(engine, task);
    return npr_storage_reserve(engine, storage, &CANDIDATES, count, count + count / 4);
}

void npr_forget_candidates(const Task *task, Candidates *candidates)
{
    for (int set = 0; set < 2; set++) {
        Workspace *work = task->sets[set];
        work->is_broken |= work->padded_edition != 0;
        work->padded_edition = candidates->editions[set] = 0;
    }
}
