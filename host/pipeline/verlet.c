#include "verlet.h"

#include "base/lattice.h"
#include "base/numbers.h"
#include "indexing.h"
#include "profile.h"
#include "swept.h"
#include "upload.h"

#include <string.h>

#define RETRY_INTERVAL 16 /* Updates between two tries of a skin that did not fit. */
/* Candidates may take 1 / this of the free memory: a search can do without them, but not pairs. */
#define CANDIDATE_SHARE 4

/* ---- A set's side: its index of shapes with a skin ---- */

static void set_state(Engine *engine, Index *index, SkinState state)
{
    index->verlet.state = state;
    index->verlet.generation = state == SKIN_ON ? ++engine->generations : 0;
}

void npr_retire_skin(Index *index)
{
    if (has_skin(index)) set_state(NULL, index, SKIN_OFF);
}

npr_status npr_restore_rows(Engine *engine, StageTimes *times, Index *index)
{
    if (index->verlet.rows_are_stale)
        TRY(npr_unsort(engine, times, index, ARRAY_CURRENT, &index->arrays[ARRAY_BY_ROW]));
    index->verlet.rows_are_stale = false;
    return NPR_OK;
}

static SetArguments arguments_to(const Index *index, const KernelInput *input, Array to)
{
    SetArguments set = npr_set_arguments(index, input);
    set.from = array_at(index, ARRAY_BY_ROW);
    set.to = array_at(index, to);
    return set;
}

/* Copies the shapes to ARRAY_CURRENT, and notes in the plan if one has left its skin. */
static void check_displacements(Chain *chain, Index *index, const KernelInput *shapes)
{
    index->verlet.current_is_stale = false;
    const SetArguments set = arguments_to(index, shapes, ARRAY_CURRENT);
    chain->stage = NPR_STAGE_MARGIN;
    LAUNCH(chain, check_displacements, npr_groups_sharing(chain->engine, set.count), &set);
}

/* The same to ARRAY_BY_ROW, which is quicker. */
static void check_rows(Chain *chain, Index *index, const KernelInput *shapes)
{
    SetArguments set = arguments_to(index, shapes, ARRAY_BY_ROW);
    set.from = array_at(index, ARRAY_WITH_SKIN);
    index->verlet.current_is_stale = true;
    chain->stage = NPR_STAGE_MARGIN;
    LAUNCH(chain, check_rows, npr_groups_sharing(chain->engine, set.count), &set);
}

static KernelInput shapes_in(const Index *index, Array array)
{
    const Source source = source_in(index, array);
    return npr_shapes_in_place(&source);
}

/* Builds the index from ARRAY_BY_ROW. `times` is for bringing that up to date. */
static npr_status rebuild(Engine *engine, StageTimes *times, Index *index, SkinState state)
{
    TRY(npr_restore_rows(engine, times, index));
    set_state(engine, index, SKIN_BROKEN);
    Chain chain = chain_for(engine, index, NPR_STAGE_MARGIN);
    const KernelInput shapes = shapes_in(index, ARRAY_BY_ROW);
    if (state == SKIN_ON) {
        const SetArguments set = arguments_to(index, NULL, ARRAY_WITH_SKIN);
        const KernelInput with_skin = shapes_in(index, ARRAY_WITH_SKIN);
        LAUNCH(&chain, add_skin, npr_groups_sharing(engine, set.count), &set);
        npr_sort_into_index(&chain, index, &with_skin);
        index->verlet.current_is_stale = true;
    } else {
        npr_sort_into_index(&chain, index, &shapes);
    }
    TRY(end_chain(&chain));
    set_state(engine, index, state);
    return NPR_OK;
}

/* Takes in a frame's shapes and labels, and with `may_serve` checks them against the index. */
static npr_status take_frame(Engine *engine, Index *index, const Source *source, bool may_serve)
{
    Chain chain = chain_for(engine, index, NPR_STAGE_UPLOAD);
    KernelInput shapes;
    KernelInput labels;
    TRY(prepare(&chain, PROGRAM_GRID));
    TRY(prepare(&chain, PROGRAM_ROWS));
    TRY(npr_begin_update(&chain, index, source, &shapes, &labels));
    const uint32_t groups = npr_groups_sharing(engine, count_of(index));
    if (may_serve) {
        SetArguments set = npr_set_arguments(index, &labels);
        set.from = array_at(index, ARRAY_IDS);
        (index->verlet.is_filtered ? check_displacements : check_rows)(&chain, index, &shapes);
        if (set.own_tags || set.from) LAUNCH(&chain, compare_labels, groups, &set);
    } else {
        const SetArguments set = arguments_to(index, &shapes, ARRAY_BY_ROW);
        npr_open_plan(&chain, index);
        chain.stage = NPR_STAGE_MARGIN;
        LAUNCH(&chain, copy_entities, groups, &set);
    }
    npr_copy_labels(&chain, index, &labels);
    return npr_end_update(&chain, index, source);
}

static bool is_same_layout(const Layout *a, const Layout *b)
{
    return a->variant == b->variant && a->method == b->method &&
           a->bvh.sweep_axis == b->bvh.sweep_axis && a->count == b->count &&
           a->has_groups == b->has_groups && a->exclusion_count == b->exclusion_count &&
           npr_same_space(&a->space, &b->space) && memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

npr_status npr_update_with_skin(Engine *engine, Index *index, const Source *source,
                                const Layout *previous)
{
    VerletState *verlet = &index->verlet;
    const bool is_as_before = previous && is_same_layout(previous, &index->layout);
    const bool may_serve = is_as_before && has_skin(index);
    const bool is_waiting = is_as_before && !may_serve && verlet->updates_until_retry;
    verlet->updates_until_retry = is_waiting ? verlet->updates_until_retry - 1 : 0;
    if (!may_serve) set_state(engine, index, SKIN_BROKEN);
    TRY(take_frame(engine, index, source, may_serve));
    verlet->rows_are_stale = may_serve && verlet->is_filtered;
    if (may_serve) return NPR_OK;
    return rebuild(engine, NULL, index, verlet->updates_until_retry ? SKIN_OFF : SKIN_ON);
}

npr_status npr_restore_skins(Engine *engine, Task *task)
{
    for (int set = 0; set < 2; set++) {
        Index *index = task->sets[set];
        if (index->layout.margin > 0 && !has_skin(index) && has_skin(task->sets[1 - set]))
            TRY(rebuild(engine, task->times, index, SKIN_ON));
    }
    return NPR_OK;
}

static npr_status drop_skins(Engine *engine, Task *task)
{
    for (int set = 0; set < 2; set++) {
        Index *index = task->sets[set];
        if (index->verlet.state != SKIN_OFF) TRY(rebuild(engine, task->times, index, SKIN_OFF));
    }
    return NPR_OK;
}

/* The two flags that follow each other in a plan. */
typedef struct {
    uint32_t is_outgrown, is_too_wide;
} SkinFlags;

static npr_status read_flags(Engine *engine, const Task *task, Event *event, SkinFlags *flags)
{
    _Static_assert(offsetof(Plan, skin_is_too_wide) == offsetof(Plan, is_outgrown) + WORD,
                   "they are read together");
    for (uint32_t set = 0; set < 2; set++) {
        flags[set] = (SkinFlags){0};
        if (set > has_two_sets(task) || !has_skin(task->sets[set])) continue;
        engine->runtime->read(&(Chain){.engine = engine}, &task->sets[set]->arrays[ARRAY_PLAN],
                              offsetof(Plan, is_outgrown), sizeof *flags, &flags[set]);
    }
    TRY(engine->runtime->record(engine, event));
    return engine->runtime->wait(engine, event, true);
}

/* An empty set needs no skin, and nor does one without a margin. */
static bool have_skins(const Index *first, const Index *second)
{
    return (has_skin(first) || has_skin(second)) &&
           (has_skin(first) || first->layout.margin == 0) &&
           (has_skin(second) || second->layout.margin == 0);
}

static npr_status do_without_skins(Engine *engine, Task *task)
{
    for (int set = 0; set < 2; set++) task->sets[set]->verlet.updates_until_retry = RETRY_INTERVAL;
    return drop_skins(engine, task);
}

/* A new skin is checked too, since it may not fit in a periodic cell. */
npr_status npr_settle_skins(Engine *engine, Task *task, Event *event)
{
    task->sets[0]->verlet.is_filtered = task->sets[1]->verlet.is_filtered = false;
    for (int builds = 0; have_skins(task->sets[0], task->sets[1]); builds++) {
        SkinFlags flags[2];
        TRY(read_flags(engine, task, event, flags));
        if (!flags[0].is_too_wide && !flags[1].is_too_wide && !flags[0].is_outgrown &&
            !flags[1].is_outgrown)
            return NPR_OK;
        if (builds || flags[0].is_too_wide || flags[1].is_too_wide)
            return do_without_skins(engine, task);
        for (int set = 0; set < 2; set++) {
            if (flags[set].is_outgrown) TRY(rebuild(engine, task->times, task->sets[set], SKIN_ON));
        }
    }
    return drop_skins(engine, task);
}

/* ---- A search's side: its candidates ---- */

/* A GPU keeps pairs, and a CPU runs, which it reads a vector at a time. */
static const Needs *candidate_needs(const Engine *engine)
{
    static const Needs pairs = {.per_pair = {[STORE_PAIRS] = sizeof(npr_pair)}};
    static const Needs runs = {.fixed = {[STORE_PAIRS] = WORD * MAX_LANES},
                               .per_pair = {[STORE_PAIRS] = WORD * RUN_WORDS}};
    return is_gpu_profile(engine) ? &pairs : &runs;
}

static uint32_t room_of(const Engine *engine, const Candidates *candidates)
{
    return (uint32_t)npr_storage_room(engine, &candidates->storage, candidate_needs(engine));
}

static uint64_t most_candidates(const Engine *engine, const Candidates *candidates)
{
    return npr_storage_most(engine, &candidates->storage, candidate_needs(engine)) /
           CANDIDATE_SHARE;
}

static bool are_current(const Candidates *candidates, const Task *task, int set)
{
    return candidates->generations[set] == generation_of(task->sets[set]);
}

void npr_discard_candidates(Candidates *candidates)
{
    candidates->generations[0] = candidates->generations[1] = 0;
}

npr_status npr_reserve_candidates(Engine *engine, const Task *task, Candidates *candidates,
                                  uint64_t pairs)
{
    const uint64_t room = room_of(engine, candidates);
    if (!have_skins(task->sets[0], task->sets[1]) || 2 * pairs <= room) return NPR_OK;
    const uint64_t wanted = smaller(2 * pairs, most_candidates(engine, candidates));
    if (wanted > room) npr_discard_candidates(candidates);
    return npr_storage_reserve(engine, &candidates->storage, candidate_needs(engine), wanted,
                               wanted);
}

/* The candidates are those of all rows, whichever the task asks for just now. */
static npr_status find_candidates(Chain *chain, const Task *task, Candidates *candidates,
                                  uint64_t max_pairs)
{
    Storage *storage = &candidates->storage;
    TRY(npr_storage_open(chain->engine, storage));
    const SinkBuffers sink = {
        .kind = task->traversal == TRAVERSE_SWEEPS ? SINK_PAIRS : SINK_CANDIDATES,
        .capacity = room_of(chain->engine, candidates),
        .max_pairs = divide_up(smaller(max_pairs, UINT32_MAX), CANDIDATE_SHARE),
        .pairs = storage->stores[STORE_PAIRS],
        .counters = &storage->counters};
    Task all_rows = *task;
    all_rows.pass.partial = false;
    candidates->are_fresh = true;
    for (int set = 0; set < 2; set++) candidates->generations[set] = generation_of(task->sets[set]);
    return npr_traverse(chain, &all_rows, &sink);
}

static npr_status filter_candidates(Chain *chain, const Task *task, const Candidates *candidates,
                                    const SinkBuffers *sink)
{
    for (int set = 0; set < 2; set++) {
        Index *index = task->sets[set];
        const KernelInput by_row = shapes_in(index, ARRAY_BY_ROW);
        index->verlet.is_filtered = true;
        if (has_skin(index) && index->verlet.current_is_stale)
            check_displacements(chain, index, &by_row);
    }
    chain->stage = NPR_STAGE_MARGIN;
    for (uint32_t side = 0; side <= has_two_sets(task); side++) {
        SearchArguments search = search_arguments(chain->engine, task, side, ARRAY_CURRENT, sink);
        search.candidates = address_of(&candidates->storage.stores[STORE_PAIRS]);
        search.candidate_room = room_of(chain->engine, candidates);
        search.candidate_counters = address_of(&candidates->storage.counters);
        if (side == 0) LAUNCH(chain, begin_filtering, 1, &search);
        profile_of(chain)->filter(chain, &search);
    }
    return end_chain(chain);
}

npr_status npr_find_hits(Engine *engine, Task *task, Candidates *candidates,
                         const SinkBuffers *sink)
{
    Chain chain = task_chain(engine, task, NPR_STAGE_SCAN);
    if (!have_skins(task->sets[0], task->sets[1])) {
        candidates->are_fresh = true;
        TRY(drop_skins(engine, task));
        return npr_traverse(&chain, task, sink);
    }
    if (!are_current(candidates, task, 0) || !are_current(candidates, task, 1))
        TRY(find_candidates(&chain, task, candidates, sink->max_pairs));
    if (task->traversal != TRAVERSE_SWEEPS)
        return filter_candidates(&chain, task, candidates, sink);
    const SinkBuffers kept = {.capacity = room_of(engine, candidates),
                              .pairs = candidates->storage.stores[STORE_PAIRS],
                              .counters = &candidates->storage.counters};
    return npr_filter_sweeps(engine, task, &kept, sink);
}

bool npr_lacks_candidates(const Counters *counters)
{
    return counters->is_outgrown[0] || counters->is_outgrown[1] || counters->skin_is_too_wide ||
           counters->candidates_tested < wide(counters->candidates);
}

npr_status npr_renew_candidates(Engine *engine, Task *task, const Counters *counters,
                                Candidates *candidates, uint64_t most)
{
    const uint64_t count = wide(counters->candidates);
    if (!counters->skin_is_too_wide && (counters->is_outgrown[0] || counters->is_outgrown[1])) {
        /* Another search of a set may have seen this first. */
        for (int set = 0; set < 2; set++) {
            if (counters->is_outgrown[set] && are_current(candidates, task, set))
                TRY(rebuild(engine, task->times, task->sets[set], SKIN_ON));
        }
        return NPR_OK;
    }
    npr_discard_candidates(candidates);
    if (!counters->skin_is_too_wide && !counters->is_stopped &&
        count <= smaller(most, most_candidates(engine, candidates)))
        return npr_storage_reserve(engine, &candidates->storage, candidate_needs(engine), count,
                                   count + count / 4);
    return do_without_skins(engine, task);
}

void npr_discard_verlet_lists(const Task *task, Candidates *candidates)
{
    npr_discard_candidates(candidates);
    for (int set = 0; set < 2; set++) {
        if (has_skin(task->sets[set])) set_state(NULL, task->sets[set], SKIN_BROKEN);
    }
}
