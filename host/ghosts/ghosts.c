#include "ghosts.h"

#include "base/numbers.h"
#include "pipeline/bvh.h"
#include "pipeline/fallback.h"
#include "pipeline/indexing.h"
#include "pipeline/lists.h"
#include "pipeline/result.h"
#include "runtime/memory.h"

#include <inttypes.h>

#define MAX_CANDIDATES (UINT64_C(1) << 30)
#define RETRY_INTERVAL 16  /* Searches between two tries of a margin that did not fit. */
#define CANDIDATE_SHARE 4  /* With a margin, they may take 1 / this of the free memory. */
#define CANDIDATE_BYTES 20 /* A pair, its entry in a list, and room to sort it. */
#define INDEX_SHARE 6      /* An index and its ghosts take under this many times their shapes. */

npr_status npr_keep_rows(Engine *engine, Index *index, const Source *source)
{
    Layout *layout = &index->layout;
    *layout =
        npr_lay_out(source, &engine->tuning, &(npr_set_options){0}, (Method){NPR_METHOD_GRID, 0});
    for (Array k = ARRAY_SAMPLE; k <= ARRAY_SHAPES; k++) layout->bytes[k] = 0;
    layout->bytes[ARRAY_BY_ROW] = shape_bytes(source->variant) * source->count;
    index->verlet = (VerletState){SKIN_OFF};
    TRY(npr_reserve_index(engine, index));
    npr_restart_index_times(engine, index);
    if (!source->count) return NPR_OK;
    Chain chain = chain_for(engine, index, NPR_STAGE_UPLOAD);
    KernelInput shapes;
    KernelInput labels;
    TRY(prepare(&chain, PROGRAM_GHOSTS));
    TRY(npr_begin_update(&chain, index, source, &shapes, &labels));
    npr_copy_labels(&chain, index, &labels);
    SetArguments set = npr_set_arguments(index, &shapes);
    set.to = array_at(index, ARRAY_BY_ROW);
    LAUNCH(&chain, copy_by_row, npr_groups_sharing(engine, set.count), &set);
    return npr_end_update(&chain, index, source);
}

/* One building of the candidates. */
typedef struct {
    Engine *engine;
    Ghosts *ghosts;
    const Task *task;
    Chain chain;
    bool has_groups;
} Builder;

static npr_status reserve(const Builder *builder, GhostBuffer buffer, uint64_t bytes)
{
    return npr_buffer_reserve(builder->engine, &builder->ghosts->buffers[buffer], bytes,
                              "the periodic images");
}

static GhostArguments arguments_for(const Builder *builder, uint32_t side)
{
    const Ghosts *ghosts = builder->ghosts;
    const Index *index = builder->task->sets[side];
    const uint32_t owner = ghosts->job.is_within ? 0 : side;
    return (GhostArguments){WORLD_ARGUMENTS(ghosts),
                            .side = ghosts->job.sides[side],
                            .shapes = array_at(index, ARRAY_BY_ROW),
                            .labels = array_at(index, ARRAY_ATTRIBUTES + ATTRIBUTE_TYPE),
                            .tags = array_at(index, ARRAY_TAGS),
                            .homes = ghost_array(ghosts, GHOST_HOMES + owner),
                            .skins = ghost_array(ghosts, GHOST_SKINS + owner),
                            .bounds = ghost_array(ghosts, GHOST_BOUNDS),
                            .totals = ghost_array(ghosts, GHOST_TOTALS),
                            .proxies = ghost_array(ghosts, GHOST_PROXIES + side),
                            .groups = builder->has_groups ? ghost_array(ghosts, GHOST_GROUPS + side)
                                                          : NULL,
                            .ghosts = ghost_array(ghosts, GHOST_RECORDS),
                            .counters = ghost_array(ghosts, GHOST_COUNTERS)};
}

static void launch_on_side(const Builder *builder, KernelId kernel, uint32_t side)
{
    const GhostArguments arguments = arguments_for(builder, side);
    if (arguments.side.count)
        builder->engine->runtime->launch(&builder->chain, kernel,
                                         npr_groups_sharing(builder->engine, arguments.side.count),
                                         &arguments);
}

/* The counters that an attempt starts from: only what the survey found wrong with the entities. */
static Counters opening_from(const Counters *survey, Pass pass)
{
    Counters opening = {.skipped = survey->skipped,
                        .faults = {survey->faults[0], survey->faults[1]},
                        .repeated_ids = {NO_ROW, NO_ROW},
                        .overreach = {survey->overreach[0], survey->overreach[1]}};
    judge_entities(&opening, pass);
    return opening;
}

/* Runs `kernel` on the entities of both sides, and waits for what it found. New skins also give the
 * number of ghosts. */
static npr_status survey(const Builder *builder, KernelId kernel)
{
    static const Counters clear = {.faults = {NO_FAULT, NO_FAULT},
                                   .repeated_ids = {NO_ROW, NO_ROW},
                                   .overreach = {NO_OVERREACH, NO_OVERREACH}};
    const Runtime *runtime = builder->engine->runtime;
    const Chain untimed = {.engine = builder->engine};
    Ghosts *ghosts = builder->ghosts;
    const Buffer *counters = &ghosts->buffers[GHOST_COUNTERS];
    const bool wraps = kernel == KERNEL_wrap_entities;
    const GhostArguments first = arguments_for(builder, 0);
    runtime->write(&untimed, counters, 0, sizeof clear, &clear);
    if (wraps)
        LAUNCH(&builder->chain, clear_bounds,
               npr_groups_sharing(builder->engine, first.world.cell_count), &first);
    launch_on_side(builder, kernel, 0);
    if (!ghosts->job.is_within) launch_on_side(builder, kernel, 1);
    if (wraps) launch_on_side(builder, KERNEL_count_ghosts, 1);
    runtime->read(&untimed, counters, 0, sizeof clear, &ghosts->survey);
    TRY(runtime->record(builder->engine, &ghosts->search.event));
    TRY(runtime->wait(builder->engine, &ghosts->search.event, true));
    ghosts->opening = opening_from(&ghosts->survey, builder->task->pass);
    return NPR_OK;
}

/* Writes and indexes what the open-world search sees of a side: its wrapped entities, or ghosts. */
static npr_status index_proxies(const Builder *builder, uint32_t side, uint32_t count)
{
    Ghosts *ghosts = builder->ghosts;
    const KernelVariant variant = builder->chain.variant;
    const Cell *open = ghosts->tables->cells.memory;
    npr_set *set = &ghosts->sets[side];
    Source source = {.count = count, .variant = variant};
    if (ghosts->job.world.reach_is_max) source.space = open->space;
    TRY(reserve(builder, GHOST_PROXIES + side, count * shape_bytes(variant)));
    TRY(reserve(builder, GHOST_GROUPS + side, builder->has_groups ? count * WORD : 0));
    launch_on_side(builder, KERNEL_write_proxies, side);
    TRY(end_chain(&builder->chain));
    point_at_shapes(&source, &ghosts->buffers[GHOST_PROXIES + side]);
    if (builder->has_groups)
        source.labels[LABEL_GROUP] = column_in(&ghosts->buffers[GHOST_GROUPS + side], 0, WORD);
    set->query_space = source.space;
    set->base = NULL;
    return npr_index_set(set, &source, false);
}

static npr_status refuse_candidates(Engine *engine)
{
    return FAIL(engine, NPR_ERROR_MEMORY,
                "more than 2^30 entities and images are within reach of others, counted from both "
                "ends, and a search of all images, lattices or types holds no more");
}

/* Runs the open-world search to its end. */
static npr_status list_candidates(const Builder *builder)
{
    Engine *engine = builder->engine;
    Ghosts *ghosts = builder->ghosts;
    SearchState *search = &ghosts->search;
    const uint64_t room = npr_memory_left(engine, (Bytes){{0}}, 0) / CANDIDATE_SHARE;
    const bool has_margin = ghosts->job.sides[0].margin > 0;
    search->request = (npr_request){
        .output = is_on_device(engine) ? NPR_OUTPUT_DEVICE : NPR_OUTPUT_GROW,
        .lists = NPR_LISTS_HALF,
        .sorted = ghosts->job.is_sorted,
        .capacity = has_margin ? 2 * smaller(ghosts->capacity, MAX_CANDIDATES / 2) : 0,
        .max_pairs = has_margin
                         ? smaller(larger(room / CANDIDATE_BYTES, search->storage.capacity) + 1,
                                   MAX_CANDIDATES / CANDIDATE_SHARE)
                         : MAX_CANDIDATES};
    search->task = (Task){.sets = {&ghosts->sets[0].index, &ghosts->sets[1].index},
                          .pass = {.side = SIDE_FIRST,
                                   .skip_invalid = {true, true},
                                   .cancels = builder->task->pass.cancels,
                                   .may_give_up = true},
                          .cancels = builder->task->cancels};
    npr_choose_traversal(engine, &search->task);
    TRY(npr_plan_fallback(&search->task, &ghosts->sets[0], &ghosts->sets[1], true));
    TRY(npr_begin_search(engine, search));
    npr_advance(engine, search, true);
    return search->status == NPR_ERROR_CAPACITY ? refuse_candidates(engine) : search->status;
}

/* As with a cutoff in the wrong unit, whose ghosts alone would take gigabytes and many seconds. */
static bool must_have_too_many_candidates(const Builder *builder)
{
    const Ghosts *ghosts = builder->ghosts;
    const GhostJob *job = &ghosts->job;
    if (!job->is_within || (builder->has_groups && !job->world.cell_count)) return false;
    const uint32_t valid = job->sides[0].count - ghosts->survey.skipped;
    return npr_least_candidates(ghosts->tables, valid) > MAX_CANDIDATES;
}

/* A system that overcommits would grant the memory, and kill the process later. */
static npr_status check_ghost_count(const Builder *builder, uint64_t count)
{
    const uint64_t bytes = shape_bytes(builder->chain.variant) * smaller(count, UINT32_MAX);
    const uint64_t held = builder->ghosts->buffers[GHOST_PROXIES + 1].bytes;
    if (count <= NPR_MAX_ENTITIES && !builder->ghosts->survey.skin_is_too_wide &&
        (builder->engine->info.is_gpu ||
         npr_host_has_room(builder->engine, INDEX_SHARE * (bytes - smaller(held, bytes)))))
        return NPR_OK;
    if (builder->ghosts->survey.skin_is_too_wide)
        return FAIL(builder->engine, NPR_ERROR_MEMORY,
                    "a shape is too large or too far away for its periodic images to be listed");
    return FAIL(builder->engine, NPR_ERROR_MEMORY,
                "at least %" PRIu64 " periodic images of the entities are near the cell, which is "
                "more than %s",
                count, count > NPR_MAX_ENTITIES ? "2^30" : "memory holds");
}

static npr_status build(Builder *builder)
{
    Ghosts *ghosts = builder->ghosts;
    const Side *sides = ghosts->job.sides;
    const uint64_t shape = shape_bytes(builder->chain.variant);
    ghosts->has_candidates = false;
    ghosts->are_fresh = true;
    for (uint32_t side = 0; side <= !ghosts->job.is_within; side++) {
        TRY(reserve(builder, GHOST_HOMES + side, sides[side].count * (shape + HOME_BYTES)));
        TRY(reserve(builder, GHOST_SKINS + side, sides[side].count * (shape + SKIN_BYTES)));
    }
    TRY(reserve(builder, GHOST_BOUNDS,
                WORD * BOUNDS_WORDS * max_uint(ghosts->job.world.cell_count, 1)));
    TRY(reserve(builder, GHOST_TOTALS,
                WORD * (MAX_SHARES + max_uint(sides[0].count, sides[1].count))));
    TRY(reserve(builder, GHOST_COUNTERS, sizeof(Counters)));
    builder->chain.stage = NPR_STAGE_KEYS;
    TRY(survey(builder, KERNEL_wrap_entities));
    const uint64_t count = wide(ghosts->survey.pairs);
    if (ghosts->opening.status != STATUS_OK) return NPR_OK;
    if (must_have_too_many_candidates(builder)) return refuse_candidates(builder->engine);
    TRY(check_ghost_count(builder, count));
    if (!count) return NPR_OK;
    TRY(reserve(builder, GHOST_RECORDS, count * sizeof(Ghost)));
    npr_sum_lengths(&builder->chain, sides[1].count, ghost_array(ghosts, GHOST_TOTALS),
                    ghost_array(ghosts, GHOST_COUNTERS), NULL);
    TRY(index_proxies(builder, 0, sides[0].count));
    TRY(index_proxies(builder, 1, (uint32_t)count));
    const npr_status status = list_candidates(builder);
    ghosts->has_candidates = status == NPR_OK;
    return status == NPR_CANCELLED ? NPR_OK : status; /* The search's first step reports that. */
}

static GhostJob without_margin(GhostJob job)
{
    job.sides[0].margin = job.sides[1].margin = 0;
    return job;
}

npr_status npr_find_ghosts(Engine *engine, Ghosts *ghosts, const Task *task, GhostJob job,
                           const npr_set_options *options[2])
{
    ghosts->variant = (ghosts->tables->variant & ~VARIANT_IN_SPACE) |
                      (job.world.reach_is_max ? VARIANT_IN_SPACE : 0);
    Builder builder = {engine,
                       ghosts,
                       task,
                       {engine, ghosts->variant, &ghosts->times, NPR_STAGE_MARGIN},
                       task->sets[0]->layout.has_groups || task->sets[1]->layout.has_groups};
    npr_restart_times(engine, &ghosts->times, npr_workload_of(&task->sets[0]->layout));
    TRY(prepare(&builder.chain, PROGRAM_GHOSTS));
    TRY(prepare(&builder.chain, PROGRAM_ROWS));
    if (ghosts->searches_until_retry && --ghosts->searches_until_retry) job = without_margin(job);
    const bool has_margin = job.sides[0].margin > 0;
    // Margins that differ only in their bits cost one rebuild.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (has_margin && ghosts->has_candidates && memcmp(&job, &ghosts->job, sizeof job) == 0) {
        ghosts->are_fresh = false;
        TRY(survey(&builder, KERNEL_follow_entities));
        if (!ghosts->survey.is_outgrown[0]) return NPR_OK;
    }
    ghosts->job = job;
    for (int side = 0; side < 2; side++) {
        ghosts->sets[side].engine = engine;
        ghosts->sets[side].options = (npr_set_options){.method = options[side]->method,
                                                       .cell_size = options[side]->cell_size};
    }
    const npr_status status = build(&builder);
    if (status != NPR_ERROR_MEMORY || !has_margin) return status;
    ghosts->searches_until_retry = RETRY_INTERVAL;
    ghosts->job = without_margin(job);
    return build(&builder);
}

void npr_report_ghosts(const Ghosts *ghosts, npr_result *result)
{
    for (int k = 0; k < GHOST_BUFFERS; k++) result->set_bytes += ghosts->buffers[k].bytes;
    for (int side = 0; side < 2; side++) {
        npr_report_index(&ghosts->sets[side].index, result);
        npr_report_rest(&ghosts->sets[side], &ghosts->sets[side].index, result);
    }
    npr_report_storage(&ghosts->search.storage, result);
}

void npr_release_ghosts(Engine *engine, Ghosts *ghosts)
{
    if (!ghosts) return;
    for (int k = 0; k < GHOST_BUFFERS; k++) npr_buffer_release(engine, &ghosts->buffers[k]);
    npr_release_search_state(engine, &ghosts->search);
    for (int side = 0; side < 2; side++) npr_release_indexes(engine, &ghosts->sets[side]);
    npr_release(engine, ghosts, sizeof *ghosts);
}
