/* The C path as a backend: it picks the pipeline for the processor and the form. */
#include "core/memory.h"
#include "core/system.h"
#include "events.h"
#include "pipeline.h"

#include <stdio.h>

/* Each pipeline is named after its variant and its Form. */
#define EACH_FORM(prefix)                                                                          \
    prefix##0, prefix##1, prefix##2, prefix##3, prefix##4, prefix##5, prefix##6, prefix##7
#define FORMS(variant)                                                                             \
    {                                                                                              \
        EACH_FORM(&npr_##variant##_)                                                               \
    }

extern const Pipeline EACH_FORM(npr_portable_), EACH_FORM(npr_avx2_), EACH_FORM(npr_avx512_);

static const Pipeline *const PIPELINES[NPR_SIMD_AVX512 + 1][FORM_IN_SPACE] = {
    [NPR_SIMD_PORTABLE] = FORMS(portable),
#ifdef NPR_X86_VARIANTS
    [NPR_SIMD_AVX2] = FORMS(avx2),
    [NPR_SIMD_AVX512] = FORMS(avx512),
#endif
};

static const char *const VARIANT_NAMES[] = {
    [NPR_SIMD_PORTABLE] = "portable", [NPR_SIMD_AVX2] = "AVX2", [NPR_SIMD_AVX512] = "AVX-512"};

/* These match the compiler options in host/CMakeLists.txt. */
static npr_simd widest_variant(void)
{
#ifdef NPR_X86_VARIANTS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return wide ? NPR_SIMD_AVX512 : NPR_SIMD_AVX2;
    }
#endif
    return NPR_SIMD_PORTABLE;
}

static const Pipeline *pipeline_for(const Engine *engine, const Workspace *work)
{
    return PIPELINES[engine->info.simd][work->layout.form & ~FORM_IN_SPACE];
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

static npr_status build(Engine *engine, Workspace *work, const Source *source)
{
    if (source->count)
        pipeline_for(engine, work)->build(work, source);
    else
        *(Plan *)work->arrays[ARRAY_PLAN].host = (Plan)EMPTY_PLAN;
    return NPR_OK;
}

static const Buffer *list_rows(Engine *engine, Workspace *work)
{
    (void)engine;
    return &work->arrays[ARRAY_ITEMS];
}

/* If either set is empty, no shape is read, so any form serves. */
static npr_status scan(Engine *engine, Task *task)
{
    pipeline_for(engine, task->sets[0])->scan(task);
    return NPR_OK;
}

static npr_status order(Engine *engine, Task *task, PairSort sort, Passes each_word)
{
    pipeline_for(engine, task->sets[0])->order(task, sort, each_word);
    return NPR_OK;
}

static npr_status compare(Engine *engine, Task *task, const Events *events)
{
    (void)engine;
    double start = npr_now_ms();
    npr_compare_on_cpu(task, events);
    task->stage_ms[NPR_STAGE_EVENTS] += npr_now_ms() - start;
    return NPR_OK;
}

/* Nothing is ever queued. */

static npr_status mark(Engine *engine, Fence *fence)
{
    (void)engine, (void)fence;
    return NPR_OK;
}

static npr_status reach(Engine *engine, const Fence *fence, bool wait)
{
    (void)engine, (void)fence, (void)wait;
    return NPR_OK;
}

static void forget(Engine *engine, Fence *fence)
{
    (void)engine, (void)fence;
}

static void drain(Engine *engine)
{
    (void)engine;
}

npr_status npr_open_cpu(Engine *engine, const npr_context_options *options)
{
    static const Backend backend = {allocate, release, read_buffer, build,  list_rows, scan, order,
                                    compare,  mark,    reach,       forget, drain,     NULL};
    npr_simd simd = options->simd ? options->simd : widest_variant();
    if (simd > widest_variant()) {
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
