#include "image_stage.h"

#include "ghosts.h"
#include "pipeline/lists.h"
#include "pipeline/outputs.h"

static ImageArguments arguments_of(const Engine *engine, const SearchState *state)
{
    const npr_request *request = &state->request;
    const Task *task = &state->task;
    const Ghosts *ghosts = task->ghosts;
    const bool is_within = ghosts->job.is_within;
    const bool has_both_ends =
        task->pass.wants_both_ends || (is_within && request->reduction == NPR_REDUCTION_COUNTS);
    const bool is_listed = ghosts->has_candidates && ghosts->opening.status == STATUS_OK;
    return (ImageArguments){
        WORLD_ARGUMENTS(ghosts),
        .spec = {.sink = request->bin_count ? IMAGES_TO_HISTOGRAM : IMAGES_TO_LENGTHS,
                 .count = count_of(task->sets[0]),
                 .is_within = is_within,
                 .is_half = is_within && !has_both_ends && !request->max_neighbours,
                 .is_sorted = ghosts->job.is_sorted,
                 .are_queries = ghosts->job.sides[0].are_queries,
                 .nearest = request->max_neighbours,
                 .entries_per_pair = 1 + has_both_ends,
                 .stores = state->sink.kind == SINK_PAIRS,
                 .capacity = state->sink.capacity,
                 .bin_count = request->bin_count,
                 .cancels_before = task->pass.cancels},
        .own_homes = ghost_array(ghosts, GHOST_HOMES),
        .other_homes = ghost_array(ghosts, GHOST_HOMES + !is_within),
        .own_tags = array_at(task->sets[0], ARRAY_TAGS),
        .other_tags = array_at(task->sets[1], ARRAY_TAGS),
        .own_exclusions = array_at(task->sets[0], ARRAY_EXCLUSIONS),
        .own_exclusion_count = task->sets[0]->layout.exclusion_count,
        .other_exclusions = array_at(task->sets[1], ARRAY_EXCLUSIONS),
        .other_exclusion_count = task->sets[1]->layout.exclusion_count,
        .ids = request->oriented_by_id ? array_at(task->sets[0], ARRAY_IDS) : NULL,
        .ghosts = ghost_array(ghosts, GHOST_RECORDS),
        .candidate_offsets = store_at(&ghosts->search, STORE_OFFSETS),
        .candidates = is_listed ? store_at(&ghosts->search, STORE_NEIGHBOURS) : NULL,
        .row_counts = store_at(state, STORE_ROW_COUNTS),
        .bin_edges = store_at(state, STORE_BIN_EDGES),
        .histogram = store_at(state, STORE_HISTOGRAM), .counters = address_of(state->sink.counters),
        /* A GPU may have to read the host's memory for this, and its pass is short anyway. */
        .cancels = is_gpu_profile(engine) ? NULL : address_of(&engine->cancels_buffer)};
}

/* With one worker, each list simply follows the last. More first have to count them. */
static void visit(const Chain *chain, const SearchState *state, ImageArguments images,
                  uint64_t *offsets)
{
    Engine *engine = chain->engine;
    const Ghosts *ghosts = state->task.ghosts;
    const uint32_t groups = npr_groups_searching(engine, images.spec.count);
    const bool counts_first =
        images.spec.stores && (groups > 1 || is_gpu_profile(engine) || images.spec.nearest);
    if (counts_first) {
        images.totals = ghost_array(ghosts, GHOST_TOTALS);
    } else if (images.spec.stores) {
        images.spec.sink = IMAGES_IN_ONE_PASS;
        images.offsets = offsets;
    }
    engine->runtime->write(&(Chain){.engine = engine}, state->sink.counters, 0, sizeof(Counters),
                           &ghosts->opening);
    LAUNCH(chain, visit_images, groups, &images);
    LAUNCH(chain, settle_images, 1, &images);
    if (!counts_first) return;
    npr_sum_lengths(chain, images.spec.count, images.totals, images.counters, offsets);
    images.spec.sink = IMAGES_TO_SLOTS;
    LAUNCH(chain, visit_images, groups, &images);
}

static WideCount as_wide(uint64_t count)
{
    return (WideCount){(uint32_t)count, (uint32_t)(count >> 32)};
}

/* The work of the submit counts as this search's. */
static void take_over_work(SearchState *state)
{
    Ghosts *ghosts = state->task.ghosts;
    const npr_result *inner = &ghosts->search.result;
    const bool has_searched = ghosts->are_fresh && ghosts->has_candidates;
    for (int stage = 0; stage < NPR_STAGE_SLOTS; stage++) {
        state->times.ms[stage] += ghosts->times.ms[stage];
        if (has_searched)
            state->times.ms[stage] +=
                inner->stage_ms[stage] + ghosts->sets[1].index.times.ms[stage];
    }
    if (!ghosts->has_candidates) return;
    state->task.sets[0]->layout.method = inner->method;
    ghosts->opening.scan_tests = as_wide(inner->tests);
    ghosts->opening.tests = as_wide(inner->count);
}

npr_status npr_visit_images(Engine *engine, SearchState *state)
{
    Ghosts *ghosts = state->task.ghosts;
    const Chain chain = {engine, ghosts->variant, state->task.times, NPR_STAGE_LISTS};
    ImageArguments images = arguments_of(engine, state);
    state->candidates.are_fresh = ghosts->are_fresh;
    if (state->attempts == 1) take_over_work(state);
    if (images.spec.bin_count) {
        engine->runtime->write(&chain, npr_store_in_use(state, STORE_BIN_EDGES), 0,
                               state->needs.fixed[STORE_BIN_EDGES], state->bin_edges.thresholds);
        LAUNCH(&chain, clear_bins, 1, &images);
    }
    const bool has_pairs =
        state->request.output == NPR_OUTPUT_BUFFER || store_at(state, STORE_PAIRS) != NULL;
    if (has_pairs) images.pairs = address_of(&state->sink.pairs);
    if (has_pairs && images.spec.entries_per_pair == 2 && images.spec.stores) {
        /* A full list has each pair twice, so the pairs take a visit of their own. */
        ImageArguments halves = images;
        halves.spec.is_half = true;
        halves.spec.entries_per_pair = 1;
        visit(&chain, state, halves, NULL);
        images.pairs = NULL;
    }
    images.neighbours = store_at(state, STORE_NEIGHBOURS);
    images.shifts = store_at(state, STORE_SHIFTS);
    images.distances = store_at(state, STORE_DISTANCES);
    images.vectors = store_at(state, STORE_VECTORS);
    images.edge_i = store_at(state, STORE_EDGE_I);
    images.edge_j = store_at(state, STORE_EDGE_J);
    visit(&chain, state, images, store_at(state, STORE_OFFSETS));
    return end_chain(&chain);
}
