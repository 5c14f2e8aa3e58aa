/* Asking a set: the tree that answers, a batch as a search's task, and single queries. */
#include "numbers.h"
#include "objects.h"
#include "queries.h"
#include "report.h"
#include "structs.h"
#include "workspace.h"

#include <inttypes.h>
#include <string.h>

#define LEAST_ORDERED 4096 /* Fewer queries share too little to repay putting them in order. */
#define LEAST_SLICE 256    /* Entities. */
#define GPU_JOBS (1U << 17)
#define JOBS_PER_CHUNK 1024

/* The shapes of a set that has no edits, and no margin to keep them by row, are copied out first.
 */
static npr_status build_tree(npr_set *set, Workspace *tree, const PackedSpace *space)
{
    Engine *engine = &set->context->engine;
    Workspace *work = &set->work;
    const bool copies = !set->edits.is_open && !work->layout.bytes[ARRAY_BY_ROW] && count_of(work);
    Source source = set->edits.is_open ? npr_edited_source(&set->edits, false)
                                       : source_in(work, copies ? ARRAY_SHAPES : ARRAY_BY_ROW);
    if (!set->edits.is_open) point_at_tags(&source, array_in_use(work, ARRAY_TAGS));
    source.space = *space;
    tree->layout = npr_lay_out_tree(&source, &engine->tuning);
    tree->layout.bytes[ARRAY_BY_ROW] = copies ? shape_bytes(source.form) * source.count : 0;
    TRY(npr_reserve_workspace(engine, tree));
    memset(tree->stage_ms, 0, sizeof tree->stage_ms);
    if (copies) {
        TRY(engine->backend->unsort(engine, NULL, work, ARRAY_SHAPES, &tree->arrays[ARRAY_BY_ROW]));
        point_at_shapes(&source, &tree->arrays[ARRAY_BY_ROW]);
    } else if (!set->edits.is_open) {
        TRY(npr_restore_rows(engine, NULL, work));
    }
    return engine->backend->build(engine, tree, &source);
}

/* Afterwards the set's base and the tiers of its edits hold every entity between them. With
 * `alone`, the base does. */
static npr_status ready_base(npr_set *set, bool alone)
{
    set->was_asked = true;
    if (set->base && !(alone && set->edits.is_open && set->edits.tiers.strays)) return NPR_OK;
    set->base = NULL;
    TRY(build_tree(set, &set->tree, &set->query_space));
    npr_adopt_base(set, &set->tree);
    return NPR_OK;
}

npr_status npr_ready_fallback_tree(npr_set *set)
{
    if (fallback_tree_of(set) == &set->tree) return ready_base(set, true);
    if (!set->has_pair_tree) TRY(build_tree(set, &set->pair_tree, &set->work.layout.space));
    set->has_pair_tree = true;
    return NPR_OK;
}

/* With few queries, several workers share each, so that one large query uses the whole device. */
static uint32_t slices_for(Asking asking, uint32_t entities, const Tuning *tuning)
{
    if (is_ranked(asking.kind) || tuning->profile == PROFILE_C_PATH) return 1;
    const uint32_t jobs =
        tuning->profile == PROFILE_GPU ? GPU_JOBS : JOBS_PER_CHUNK * tuning->chunks;
    return (uint32_t)larger(smaller(jobs / larger(asking.count, 1), entities / LEAST_SLICE), 1);
}

/* Each query's first point, as a shape of no size. */
static Source anchors_in(const Workspace *asked, const Batch *batch)
{
    const Buffer *records = &asked->arrays[ARRAY_BY_ROW];
    const uint32_t dims = dims_of(batch->form);
    Source source = source_in(asked, ARRAY_BY_ROW);
    for (uint32_t c = 0; c < components_of(batch->form); c++) {
        const size_t number = c < dims || is_boxes(batch->form) ? c % dims : 2 * dims + 1;
        source.columns[c] = column_in(records, sizeof(QueryHead) + number * real_bytes(batch->form),
                                      batch->asking.stride);
    }
    return source;
}

static npr_status load_batch(Engine *engine, Workspace *asked, const Batch *batch,
                             const Layout *set)
{
    const Asking asking = batch->asking;
    const uint64_t bytes = (uint64_t)asking.count * asking.stride;
    const bool is_ordered =
        asking.count >= LEAST_ORDERED && asking.kind != ASK_FRUSTUM && set->frame.count;
    asked->layout =
        npr_lay_out_queries(batch->form, set->space, asking.count, is_ordered, &engine->tuning);
    asked->layout.bytes[ARRAY_BY_ROW] = bytes;
    asked->layout.bytes[ARRAY_STAGING] = needs_staging(engine) ? bytes : 0;
    TRY(npr_reserve_workspace(engine, asked));
    TRY(engine->backend->reach(engine, &asked->fence, true));
    memset(asked->stage_ms, 0, sizeof asked->stage_ms);
    void *records = asked->arrays[needs_staging(engine) ? ARRAY_STAGING : ARRAY_BY_ROW].host;
    TRY(npr_pack_queries(engine, batch, records));
    if (engine->queue && bytes) {
        TRY(engine->backend->write(engine, &asked->arrays[ARRAY_BY_ROW], bytes, records));
        TRY(engine->backend->mark(engine, &asked->fence));
    }
    if (!is_ordered) return NPR_OK;
    const Source anchors = anchors_in(asked, batch);
    return engine->backend->build(engine, asked, &anchors);
}

static npr_status check_request(Engine *engine, const npr_request *request, uint32_t kind)
{
    if (request->against || request->history || request->shifts) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.queries does not go with against, a history or shifts");
    }
    if (!request->distances || (kind != ASK_BOX && kind != ASK_FRUSTUM)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "box and frustum queries have no distances");
}

npr_status npr_prepare_batch(npr_search *search, npr_set *set, npr_request *request, Task *task)
{
    Engine *engine = &search->context->engine;
    npr_queries queries;
    Batch batch;
    TRY(npr_check_set(set));
    TRY(npr_read_struct(engine, QUERIES, request->queries, &queries));
    Layout layout = set->work.layout;
    layout.frame.count = npr_set_rows(set);
    layout.space = set->query_space;
    TRY(npr_resolve_queries(engine, &queries, &layout, &set->query_space, &batch));
    TRY(check_request(engine, request, batch.asking.kind));
    TRY(npr_admit_form(set->context, &(Source){.form = batch.form}));
    TRY(load_batch(engine, &search->asked, &batch, &layout));
    TRY(ready_base(set, true));
    if (request->output != NPR_OUTPUT_COUNT) request->lists = NPR_LISTS_HALF;
    /* Only a CPU's lists keep the order in which their entries were found. */
    if (batch.asking.kind == ASK_NEAREST && request->lists)
        request->sorted |= engine->tuning.profile == PROFILE_GPU;
    if (is_ranked(batch.asking.kind) && request->output != NPR_OUTPUT_BUFFER)
        request->sorted &= engine->tuning.profile == PROFILE_GPU;
    *task = (Task){.sets = {&search->asked, set->base},
                   .pass = {.side = SIDE_FIRST, .skip_invalid = {set->options.skip_invalid}},
                   .walks = true,
                   .asking = batch.asking,
                   .holes = npr_holes_in(&set->edits)};
    task->asking.slices = slices_for(batch.asking, count_of(set->base), &engine->tuning);
    return NPR_OK;
}

npr_status npr_check_c_path(npr_set *set, const char *what)
{
    Engine *engine = &set->context->engine;
    if (engine->backend->ask) return NPR_OK;
    return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                "%s needs the C path: create the context with NPR_BACKEND_CPU", what);
}

npr_status npr_set_query(npr_set *set, const npr_query *given, npr_hit *hits, uint64_t capacity,
                         uint64_t *count)
{
    if (count) *count = 0;
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = &set->context->engine;
    if (!count || (capacity && !hits))
        return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the hits or their count");
    npr_query query;
    Batch batch;
    double record[sizeof(QueryHead) / sizeof(double) + MAX_QUERY_NUMBERS];
    TRY(npr_check_c_path(set, "a single query"));
    TRY(npr_check_struct(engine, QUERY, given));
    TRY(npr_read_struct(engine, QUERY, given, &query));
    TRY(npr_check_set(set));
    TRY(npr_resolve_query(engine, &query, &set->work.layout, &set->query_space, &batch));
    TRY(npr_pack_queries(engine, &batch, record));
    TRY(ready_base(set, false));
    TRY(npr_check_plan(engine, &set->base->layout, set->base->arrays[ARRAY_PLAN].host,
                       set->options.skip_invalid));

    Forest forest = {.base = set->base};
    if (set->edits.is_open) npr_fold_edits(engine, &set->edits, &forest);
    *count = engine->backend->ask(engine, &forest, batch.asking, record, hits, capacity);
    if (*count <= capacity) return NPR_OK;
    return FAIL(engine, NPR_ERROR_CAPACITY, "there are %" PRIu64 " hits, and room for %" PRIu64,
                *count, capacity);
}
