/* A batch of queries as the task of a search. */
#include "base/numbers.h"
#include "objects.h"
#include "query_checks.h"

#include "base/sized_structs.h"
#include "pipeline/indexing.h"
#include "runtime/left_out.h"

#define LEAST_ORDERED 4096 /* Fewer queries share too little to repay putting them in order. */
#define LEAST_SLICE 256    /* Entities. */
#define ENTITIES_PER_QUERY 4
#define GPU_JOBS (1U << 17)
#define JOBS_PER_CHUNK 1024

/* With few queries, several workers share each, so that one large query uses the whole device. */
static uint32_t slices_for(QuerySpec spec, uint32_t entities, const Tuning *tuning)
{
    if (is_ranked(spec.kind) || tuning->profile == PROFILE_C_PATH) return 1;
    const uint32_t jobs =
        tuning->profile == PROFILE_GPU ? GPU_JOBS : JOBS_PER_CHUNK * tuning->chunks;
    return (uint32_t)larger(smaller(jobs / larger(spec.count, 1), entities / LEAST_SLICE), 1);
}

/* Each query's first point, as a shape of no size. */
static Source anchors_in(const Index *order, const Batch *batch)
{
    const Buffer *records = &order->arrays[ARRAY_QUERIES];
    const uint32_t dims = dims_of(batch->variant);
    Source source = source_in(order, ARRAY_QUERIES);
    for (uint32_t c = 0; c < components_of(batch->variant); c++) {
        const size_t number = c < dims || is_boxes(batch->variant) ? c % dims : 2 * dims + 1;
        source.columns[c] = column_in(
            records, sizeof(QueryHead) + number * real_bytes(batch->variant), batch->spec.stride);
    }
    return source;
}

static npr_status pack_and_upload(Engine *engine, const Batch *batch, Index *order)
{
    const uint64_t bytes = order->layout.bytes[ARRAY_QUERIES];
    void *records = order->arrays[needs_staging(engine) ? ARRAY_STAGING : ARRAY_QUERIES].host;
    TRY(npr_pack_queries(engine, batch, records));
    if (!is_on_device(engine) || !bytes) return NPR_OK;
    engine->runtime->write(&(Chain){.engine = engine}, &order->arrays[ARRAY_QUERIES], 0, bytes,
                           records);
    return engine->runtime->record(engine, &order->event);
}

static npr_status load_batch(Engine *engine, Index *order, const Batch *batch, const Layout *set)
{
    const QuerySpec spec = batch->spec;
    const uint64_t bytes = (uint64_t)spec.count * spec.stride;
    const bool is_ordered = spec.count >= LEAST_ORDERED && spec.kind != QUERY_FRUSTUM && set->count;
    order->layout =
        npr_lay_out_batch(batch->variant, set->space, spec.count, is_ordered, &engine->tuning);
    order->layout.bytes[ARRAY_QUERIES] = bytes;
    order->layout.bytes[ARRAY_QUERY_FAULTS] = batch->on_device ? sizeof(Plan) : 0;
    order->layout.bytes[ARRAY_STAGING] = needs_staging(engine) && !batch->on_device ? bytes : 0;
    TRY(npr_reserve_index(engine, order));
    if (!batch->on_device) TRY(engine->runtime->wait(engine, &order->event, true));
    npr_restart_index_times(engine, order);
    TRY((batch->on_device ? npr_pack_on_device : pack_and_upload)(engine, batch, order));
    if (!is_ordered) return NPR_OK;
    const Source anchors = anchors_in(order, batch);
    return npr_build_index(engine, order, &anchors);
}

static npr_status check_request(Engine *engine, const npr_request *request, uint32_t kind)
{
    if (request->against || request->history || request->shifts) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.queries does not go with against, a history or shifts");
    }
    if (!request->distances || (kind != QUERY_BOX && kind != QUERY_FRUSTUM)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "box and frustum queries have no distances");
}

/* The forest makes each query a little slower, so a large batch is worth a new base. */
static bool forest_suits_batch(const npr_set *set, uint32_t queries)
{
    const Edits *edits = &set->edits;
    return edits->is_open && edits->forest.edited_count && set->base &&
           npr_same_space(&edits->space, &set->query_space) &&
           count_of(set->base) / ENTITIES_PER_QUERY > queries &&
           !has_invalid_entity(set->base->arrays[ARRAY_PLAN].host);
}

static void aim_at_forest(npr_set *set, Task *task)
{
    const Plan *base = set->base->arrays[ARRAY_PLAN].host;
    npr_fold_edits(set->engine, &set->edits, &set->query_space);
    task->edited = set;
    task->sets[1] = npr_table_as_index(&set->edits);
    task->holes = base->count - base->valid_count;
}

npr_status npr_prepare_batch(npr_search *search, npr_set *set, const npr_request *request,
                             Task *task)
{
    Engine *engine = &search->context->engine;
    npr_queries queries;
    Batch batch;
    TRY(check_queries_are_built(engine));
    TRY(npr_check_set(set));
    TRY(npr_read_struct(message_of(engine), QUERIES, request->queries, &queries));
    Layout layout = set->index.layout;
    layout.count = npr_set_rows(set);
    layout.space = set->query_space;
    TRY(npr_resolve_queries(engine, &queries, &layout, &set->query_space, &batch));
    TRY(check_request(engine, request, batch.spec.kind));
    TRY(npr_admit_variant(set->context, &(Source){.variant = batch.variant}));
    /* An empty set need not have given its kind or its periods, and no program finds anything. */
    const KernelVariant unsaid = engine->variant_if_empty & (VARIANT_BOXES | VARIANT_IN_SPACE);
    if (!layout.count && (batch.variant | unsaid) == engine->variant_if_empty)
        batch.variant = engine->variant_if_empty;
    TRY(load_batch(engine, &search->queries, &batch, &layout));
    const bool uses_forest = forest_suits_batch(set, batch.spec.count);
    TRY(npr_ready_base(set, !uses_forest));
    *task = (Task){.sets = {&search->queries, set->base},
                   .pass = {.side = SIDE_FIRST, .skip_invalid = {set->options.skip_invalid}},
                   .traversal = TRAVERSE_BVH,
                   .spec = batch.spec,
                   .holes = npr_holes_in(&set->edits)};
    if (uses_forest) aim_at_forest(set, task);
    task->spec.slices = slices_for(batch.spec, count_of(set->base), &engine->tuning);
    return NPR_OK;
}
