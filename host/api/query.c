/* Asking a set: the tree that answers, a batch as a search's task, and single queries. */
#include "base/numbers.h"
#include "objects.h"
#include "query_checks.h"
#include "pipeline/result.h"
#include "base/sized_structs.h"
#include "pipeline/index.h"

#include <inttypes.h>
#include <string.h>

#define LEAST_ORDERED 4096 /* Fewer queries share too little to repay putting them in order. */
#define LEAST_SLICE 256    /* Entities. */
#define GPU_JOBS (1U << 17)
#define JOBS_PER_CHUNK 1024

/* The shapes of a set that has no edits, and no margin to keep them by row, are copied out first.
 */
static npr_status build_bvh(npr_set *set, Index *bvh, const PackedSpace *space)
{
    Engine *engine = &set->context->engine;
    Index *index = &set->index;
    const bool copies = !set->edits.is_open && !index->layout.bytes[ARRAY_BY_ROW] && count_of(index);
    Source source = set->edits.is_open ? npr_edited_source(&set->edits, false)
                                       : source_in(index, copies ? ARRAY_SHAPES : ARRAY_BY_ROW);
    if (!set->edits.is_open) point_at_tags(&source, array_in_use(index, ARRAY_TAGS));
    source.space = *space;
    bvh->layout = npr_lay_out_bvh(&source, &engine->tuning);
    bvh->layout.bytes[ARRAY_BY_ROW] = copies ? shape_bytes(source.variant) * source.count : 0;
    TRY(npr_reserve_index(engine, bvh));
    memset(bvh->stage_ms, 0, sizeof bvh->stage_ms);
    if (copies) {
        TRY(engine->backend->unsort(engine, NULL, index, ARRAY_SHAPES, &bvh->arrays[ARRAY_BY_ROW]));
        point_at_shapes(&source, &bvh->arrays[ARRAY_BY_ROW]);
    } else if (!set->edits.is_open) {
        TRY(npr_restore_rows(engine, NULL, index));
    }
    return engine->backend->build(engine, bvh, &source);
}

/* Afterwards the set's base and the tiers of its edits hold every entity between them. With
 * `alone`, the base does. */
static npr_status ready_base(npr_set *set, bool alone)
{
    set->was_asked = true;
    if (set->base && !(alone && set->edits.is_open && set->edits.forest.edited_count)) return NPR_OK;
    set->base = NULL;
    TRY(build_bvh(set, &set->bvh, &set->query_space));
    npr_adopt_base(set, &set->bvh);
    return NPR_OK;
}

npr_status npr_ready_fallback_bvh(npr_set *set)
{
    if (fallback_bvh_of(set) == &set->bvh) return ready_base(set, true);
    if (!set->has_pair_bvh) TRY(build_bvh(set, &set->pair_bvh, &set->index.layout.space));
    set->has_pair_bvh = true;
    return NPR_OK;
}

/* With few queries, several workers share each, so that one large query uses the whole device. */
static uint32_t slices_for(QuerySpec spec, uint32_t entities, const Tuning *tuning)
{
    if (is_ranked(spec.kind) || tuning->profile == PROFILE_C_PATH) return 1;
    const uint32_t jobs =
        tuning->profile == PROFILE_GPU ? GPU_JOBS : JOBS_PER_CHUNK * tuning->chunks;
    return (uint32_t)larger(smaller(jobs / larger(spec.count, 1), entities / LEAST_SLICE), 1);
}

/* Each query's first point, as a shape of no size. */
static Source anchors_in(const Index *asked, const Batch *batch)
{
    const Buffer *records = &asked->arrays[ARRAY_BY_ROW];
    const uint32_t dims = dims_of(batch->variant);
    Source source = source_in(asked, ARRAY_BY_ROW);
    for (uint32_t c = 0; c < components_of(batch->variant); c++) {
        const size_t number = c < dims || is_boxes(batch->variant) ? c % dims : 2 * dims + 1;
        source.columns[c] = column_in(records, sizeof(QueryHead) + number * real_bytes(batch->variant),
                                      batch->spec.stride);
    }
    return source;
}

static npr_status load_batch(Engine *engine, Index *asked, const Batch *batch,
                             const Layout *set)
{
    const QuerySpec spec = batch->spec;
    const uint64_t bytes = (uint64_t)spec.count * spec.stride;
    const bool is_ordered =
        spec.count >= LEAST_ORDERED && spec.kind != QUERY_FRUSTUM && set->frame.count;
    asked->layout =
        npr_lay_out_queries(batch->variant, set->space, spec.count, is_ordered, &engine->tuning);
    asked->layout.bytes[ARRAY_BY_ROW] = bytes;
    asked->layout.bytes[ARRAY_STAGING] = needs_staging(engine) ? bytes : 0;
    TRY(npr_reserve_index(engine, asked));
    TRY(engine->backend->reach(engine, &asked->event, true));
    memset(asked->stage_ms, 0, sizeof asked->stage_ms);
    void *records = asked->arrays[needs_staging(engine) ? ARRAY_STAGING : ARRAY_BY_ROW].host;
    TRY(npr_pack_queries(engine, batch, records));
    if (engine->queue && bytes) {
        TRY(engine->backend->write(engine, &asked->arrays[ARRAY_BY_ROW], bytes, records));
        TRY(engine->backend->mark(engine, &asked->event));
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
    if (!request->distances || (kind != QUERY_BOX && kind != QUERY_FRUSTUM)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "box and frustum queries have no distances");
}

npr_status npr_prepare_batch(npr_search *search, npr_set *set, npr_request *request, Task *task)
{
    Engine *engine = &search->context->engine;
    npr_queries queries;
    Batch batch;
    TRY(npr_check_set(set));
    TRY(npr_read_struct(engine, QUERIES, request->queries, &queries));
    Layout layout = set->index.layout;
    layout.frame.count = npr_set_rows(set);
    layout.space = set->query_space;
    TRY(npr_resolve_queries(engine, &queries, &layout, &set->query_space, &batch));
    TRY(check_request(engine, request, batch.spec.kind));
    TRY(npr_admit_variant(set->context, &(Source){.variant = batch.variant}));
    TRY(load_batch(engine, &search->asked, &batch, &layout));
    TRY(ready_base(set, true));
    if (request->output != NPR_OUTPUT_COUNT) request->lists = NPR_LISTS_HALF;
    /* Only a CPU's lists keep the order in which their entries were found. */
    if (batch.spec.kind == QUERY_NEAREST && request->lists)
        request->sorted |= engine->tuning.profile == PROFILE_GPU;
    if (is_ranked(batch.spec.kind) && request->output != NPR_OUTPUT_BUFFER)
        request->sorted &= engine->tuning.profile == PROFILE_GPU;
    *task = (Task){.sets = {&search->asked, set->base},
                   .pass = {.side = SIDE_FIRST, .skip_invalid = {set->options.skip_invalid}},
                   .walks = true,
                   .spec = batch.spec,
                   .holes = npr_holes_in(&set->edits)};
    task->spec.slices = slices_for(batch.spec, count_of(set->base), &engine->tuning);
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
    TRY(npr_resolve_query(engine, &query, &set->index.layout, &set->query_space, &batch));
    TRY(npr_pack_queries(engine, &batch, record));
    TRY(ready_base(set, false));
    TRY(npr_check_plan(engine, &set->base->layout, set->base->arrays[ARRAY_PLAN].host,
                       set->options.skip_invalid));

    ForestView view = {.base = set->base};
    if (set->edits.is_open) npr_fold_edits(engine, &set->edits, &view);
    *count = engine->backend->ask(engine, &view, batch.spec, record, hits, capacity);
    if (*count <= capacity) return NPR_OK;
    return FAIL(engine, NPR_ERROR_CAPACITY, "there are %" PRIu64 " hits, and room for %" PRIu64,
                *count, capacity);
}
