/* The C path as a backend: it picks the pipeline for the processor and the form. */
#include "runtime/memory.h"
#include "base/system.h"
#include "events.h"
#include "order.h"
#include "pipeline.h"
#include "sinks/stop.h"

#include <stdio.h>

/* Each pipeline is named after its variant and its Form. */
#define EACH_VARIANT(prefix)                                                                          \
    prefix##0, prefix##1, prefix##2, prefix##3, prefix##4, prefix##5, prefix##6, prefix##7
#define FORMS(variant)                                                                             \
    {                                                                                              \
        EACH_VARIANT(&npr_##variant##_)                                                               \
    }

extern const Pipeline EACH_VARIANT(npr_portable_), EACH_VARIANT(npr_avx2_), EACH_VARIANT(npr_avx512_);

extern const BvhStages EACH_VARIANT(npr_portable_bvh_), EACH_VARIANT(npr_avx2_bvh_),
    EACH_VARIANT(npr_avx512_bvh_);
extern const RowStages EACH_VARIANT(npr_rows_);

static const RowStages *const ROW_STAGES[VARIANT_IN_SPACE] = FORMS(rows);
static const struct {
    const Pipeline *pipelines[VARIANT_IN_SPACE];
    const BvhStages *bvhs[VARIANT_IN_SPACE];
} VARIANTS[NPR_SIMD_AVX512 + 1] = {
    [NPR_SIMD_PORTABLE] = {FORMS(portable), FORMS(portable_bvh)},
#ifdef NPR_HAS_AVX2
    [NPR_SIMD_AVX2] = {FORMS(avx2), FORMS(avx2_bvh)},
#endif
#ifdef NPR_HAS_AVX512
    [NPR_SIMD_AVX512] = {FORMS(avx512), FORMS(avx512_bvh)},
#endif
};

static const char *const VARIANT_NAMES[] = {
    [NPR_SIMD_PORTABLE] = "portable", [NPR_SIMD_AVX2] = "AVX2", [NPR_SIMD_AVX512] = "AVX-512"};

/* These match the compiler options in host/CMakeLists.txt. */
static npr_simd widest_variant(void)
{
#if defined(NPR_HAS_AVX2) || defined(NPR_HAS_AVX512)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return wide ? NPR_SIMD_AVX512 : NPR_SIMD_AVX2;
    }
#endif
    return NPR_SIMD_PORTABLE;
}

static const Pipeline *pipeline_for(const Engine *engine, const Index *index)
{
    return VARIANTS[engine->info.simd].pipelines[index->layout.variant & ~VARIANT_IN_SPACE];
}

static const BvhStages *bvhs_for(const Engine *engine, KernelVariant variant)
{
    return VARIANTS[engine->info.simd].bvhs[variant & ~VARIANT_IN_SPACE];
}

static const RowStages *row_stages_for(const Index *index)
{
    return ROW_STAGES[index->layout.variant & ~VARIANT_IN_SPACE];
}

static npr_status finish_stage(double *stage_ms, npr_stage stage, double start)
{
    if (stage_ms) stage_ms[stage] += npr_now_ms() - start;
    return NPR_OK;
}

static npr_status allocate(Engine *engine, Buffer *buffer)
{
    buffer->host = npr_allocate(engine, buffer->bytes);
    return buffer->host ? NPR_OK : NPR_ERROR_MEMORY;
}

static void release(Engine *engine, Buffer *buffer)
{
    npr_release(engine, buffer->host, buffer->bytes);
}

static npr_status read_buffer(Engine *engine, double *stage_ms, const Buffer *from, uint64_t offset,
                              uint64_t bytes, void *to)
{
    (void)engine, (void)stage_ms;
    memcpy(to, (const char *)from->host + offset, (size_t)bytes);
    return NPR_OK;
}

static void open_plan(Index *index)
{
    Plan *plan = index->arrays[ARRAY_PLAN].host;
    plan->space = index->layout.space;
    plan->skin_is_too_wide = false;
}

static npr_status label_entities(Index *index, const Source *source)
{
    const double start = npr_now_ms();
    const Input labels = input_of(source->labels, LABEL_COUNT);
    Tag *tags = array_in_use(index, ARRAY_TAGS)->host;
    uint64_t *ids = array_in_use(index, ARRAY_IDS)->host;
    for (uint32_t row = 0; (tags || ids) && row < source->count; row++)
        copy_labels(&labels, row, tags, ids);
    return finish_stage(index->stage_ms, NPR_STAGE_KEYS, start);
}

static void build_index(Engine *engine, Index *index, const Column *columns)
{
    if (has_nodes(&index->layout))
        bvhs_for(engine, index->layout.variant)->build(index, columns, &engine->tuning);
    else
        pipeline_for(engine, index)->build(index, columns);
}

static npr_status build(Engine *engine, Index *index, const Source *source)
{
    if (source->count == 0) {
        *(Plan *)index->arrays[ARRAY_PLAN].host = (Plan)EMPTY_PLAN;
        return NPR_OK;
    }
    open_plan(index);
    TRY(label_entities(index, source));
    build_index(engine, index, source->columns);
    return NPR_OK;
}

static npr_status track(Engine *engine, Index *index, const Source *source, bool compare)
{
    if (compare)
        pipeline_for(engine, index)->follow(index, source->columns);
    else
        open_plan(index);
    const double start = npr_now_ms();
    if (compare)
        row_stages_for(index)->compare_labels(index, source->labels);
    else
        row_stages_for(index)->copy(index, source->columns);
    TRY(finish_stage(index->stage_ms, NPR_STAGE_MARGIN, start));
    return label_entities(index, source);
}

static npr_status rebuild(Engine *engine, Index *index, bool with_skin)
{
    const double start = npr_now_ms();
    if (with_skin) row_stages_for(index)->pad(index);
    TRY(finish_stage(index->stage_ms, NPR_STAGE_MARGIN, start));
    build_index(engine, index, source_in(index, with_skin ? ARRAY_WITH_SKIN : ARRAY_BY_ROW).columns);
    if (with_skin) pipeline_for(engine, index)->follow(index, source_in(index, ARRAY_BY_ROW).columns);
    return NPR_OK;
}

static const Buffer *list_rows(Engine *engine, Index *index)
{
    (void)engine;
    return &index->arrays[ARRAY_ITEMS];
}

/* If either set is empty, no shape is read, so any form serves. */
static npr_status scan(Engine *engine, Task *task)
{
    pipeline_for(engine, task->sets[0])->scan(task);
    return NPR_OK;
}

static npr_status walk(Engine *engine, Task *task)
{
    const double start = npr_now_ms();
    bvhs_for(engine, task->sets[0]->layout.variant)->walk(task);
    return finish_stage(task->stage_ms, NPR_STAGE_SCAN, start);
}

static npr_status measure(Engine *engine, Task *task, const Details *details)
{
    const double start = npr_now_ms();
    bvhs_for(engine, task->sets[0]->layout.variant)->measure(task, details);
    return finish_stage(task->stage_ms, NPR_STAGE_LISTS, start);
}

static uint64_t ask(Engine *engine, const ForestView *view, QuerySpec spec, const void *record,
                    npr_hit *hits, uint64_t capacity)
{
    return bvhs_for(engine, view->base->layout.variant)
        ->ask(view, spec, record, hits, capacity);
}

static void admit(Engine *engine, KernelVariant variant, Plan *plan, const void *shape, uint32_t row)
{
    bvhs_for(engine, variant)->admit(plan, shape, row);
}

static npr_status sift(Engine *engine, Task *task, Kept kept)
{
    const double start = npr_now_ms();
    row_stages_for(task->sets[0])->begin_sift(task, kept);
    pipeline_for(engine, task->sets[0])->sift(task, kept);
    return finish_stage(task->stage_ms, NPR_STAGE_MARGIN, start);
}

/* Leaves the stages that follow a scan no pairs to work on. */
static void stop_if_cancelled(const Task *task)
{
    if (is_task_cancelled(task)) stop_scan(task->counters->host);
}

static npr_status order(Engine *engine, Task *task, PairSort sort)
{
    (void)engine;
    const double start = npr_now_ms();
    npr_order_on_cpu(sort, task);
    return finish_stage(task->stage_ms, NPR_STAGE_ORDER, start);
}

static npr_status compare(Engine *engine, Task *task, const Events *events)
{
    (void)engine;
    const double start = npr_now_ms();
    stop_if_cancelled(task);
    npr_compare_on_cpu(task, events);
    return finish_stage(task->stage_ms, NPR_STAGE_EVENTS, start);
}

static npr_status unsort(Engine *engine, double *stage_ms, const Index *index, Array from,
                         const Buffer *to)
{
    const double start = npr_now_ms();
    pipeline_for(engine, index)->unsort(index, from, to);
    return finish_stage(stage_ms, NPR_STAGE_LISTS, start);
}

static npr_status describe(Engine *engine, Task *task, const Details *details)
{
    (void)engine;
    const double start = npr_now_ms();
    stop_if_cancelled(task);
    row_stages_for(task->sets[0])->describe(task, details);
    return finish_stage(task->stage_ms, NPR_STAGE_LISTS, start);
}

/* Nothing is ever queued. */

static npr_status mark(Engine *engine, Event *event)
{
    (void)engine, (void)event;
    return NPR_OK;
}

static npr_status reach(Engine *engine, const Event *event, bool wait)
{
    (void)engine, (void)event, (void)wait;
    return NPR_OK;
}

static void forget(Engine *engine, Event *event)
{
    (void)engine, (void)event;
}

static void drain(Engine *engine)
{
    (void)engine;
}

npr_status npr_open_cpu(Engine *engine, const npr_context_options *options)
{
    static const Backend backend = {.allocate = allocate,
                                    .release = release,
                                    .read = read_buffer,
                                    .build = build,
                                    .list_rows = list_rows,
                                    .scan = scan,
                                    .walk = walk,
                                    .order = order,
                                    .compare = compare,
                                    .unsort = unsort,
                                    .describe = describe,
                                    .measure = measure,
                                    .build_tier = build_index,
                                    .ask = ask,
                                    .admit = admit,
                                    .track = track,
                                    .rebuild = rebuild,
                                    .sift = sift,
                                    .mark = mark,
                                    .reach = reach,
                                    .forget = forget,
                                    .drain = drain};
    npr_simd simd = options->simd ? options->simd : widest_variant();
    while (!options->simd && simd > NPR_SIMD_PORTABLE && !VARIANTS[simd].pipelines[0]) simd--;
    if (simd > widest_variant() || !VARIANTS[simd].pipelines[0]) {
        return FAIL(engine, NPR_ERROR_UNAVAILABLE, "this processor or build has no %s",
                    VARIANT_NAMES[simd]);
    }
    engine->backend = &backend;
    engine->info = (npr_device_info){
        .compute_units = 1, .has_float64 = true, .backend = NPR_BACKEND_CPU, .simd = simd};
    snprintf(engine->info.name, sizeof engine->info.name, "C path, %s", VARIANT_NAMES[simd]);
    engine->tuning = npr_default_tuning(PROFILE_C_PATH);
    return npr_override_tuning(engine, options->tuning);
}
