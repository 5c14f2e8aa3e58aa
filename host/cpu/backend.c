/* The C path as a backend: it picks the pipeline for the processor and the form. */
#include "core/memory.h"
#include "pipeline.h"

#include <stdio.h>

#define DECLARE_FORMS(variant)                                                                     \
    extern const Pipeline npr_##variant##_20, npr_##variant##_30, npr_##variant##_21,              \
        npr_##variant##_31
#define FORMS(variant)                                                                             \
    {                                                                                              \
        [SPHERES_2D] = &npr_##variant##_20, [SPHERES_3D] = &npr_##variant##_30,                    \
        [BOXES_2D] = &npr_##variant##_21, [BOXES_3D] = &npr_##variant##_31                         \
    }

/* The two digits of a name are DIMS and BOXES. */
DECLARE_FORMS(portable);
DECLARE_FORMS(avx2);
DECLARE_FORMS(avx512);

static const Pipeline *const PIPELINES[NPR_SIMD_AVX512 + 1][FORM_COUNT] = {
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
    return PIPELINES[engine->info.simd][work->layout.form];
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

static npr_status build(Engine *engine, Workspace *work, const Source *source)
{
    pipeline_for(engine, work)->build(work, source);
    return NPR_OK;
}

static npr_status read_rows(Engine *engine, Workspace *work, uint32_t *rows)
{
    (void)engine;
    memcpy(rows, work->arrays[ARRAY_ITEMS].host, work->layout.frame.count * sizeof *rows);
    return NPR_OK;
}

static npr_status scan(Engine *engine, Workspace *work, Pass pass, const Buffer *pairs,
                       Tally *tally)
{
    pipeline_for(engine, work)->scan(work, pass, pairs->host, tally);
    return NPR_OK;
}

static npr_status order(Engine *engine, Workspace *work, PairSort sort)
{
    Passes each_word = npr_radix_passes(work->layout.frame.count - 1, &engine->tuning);
    pipeline_for(engine, work)->order(work, sort, each_word);
    return NPR_OK;
}

npr_status npr_open_cpu(Engine *engine, const npr_context_options *options)
{
    static const Backend backend = {.allocate = allocate,
                                    .release = release,
                                    .build = build,
                                    .read_rows = read_rows,
                                    .scan = scan,
                                    .order = order};
    npr_simd simd = options->simd ? options->simd : widest_variant();
    if (simd > widest_variant()) {
        return FAIL(engine, NPR_ERROR_UNAVAILABLE, "this processor or build has no %s",
                    VARIANT_NAMES[simd]);
    }
    engine->backend = &backend;
    engine->info = (npr_device_info){.compute_units = 1, .backend = NPR_BACKEND_CPU, .simd = simd};
    snprintf(engine->info.name, sizeof engine->info.name, "C path, %s", VARIANT_NAMES[simd]);
    engine->tuning = npr_default_tuning(PROFILE_C_PATH);
    return npr_override_tuning(engine, options->tuning);
}
