#include "host.h"

#include "base/numbers.h"
#include "base/system.h"
#include "instruction_sets.h"
#include "parallel_for.h"
#include "runtime/memory.h"

static npr_status allocate(Engine *engine, Buffer *buffer)
{
    buffer->host = npr_allocate(engine, buffer->bytes);
    return buffer->host ? NPR_OK : NPR_ERROR_MEMORY;
}

static void release(Engine *engine, Buffer *buffer)
{
    npr_release(engine, buffer->host, buffer->bytes);
}

/* A single query has under 16 KB of stack, also while it builds a BVH. Wide vectors of doubles
 * would spill more than that, and most in the loops over the images of a skewed cell. */
static npr_simd simd_for_a_single_query(const Engine *engine, KernelVariant variant, bool is_skewed)
{
    if (!(variant & VARIANT_FLOAT64)) return engine->info.simd;
    return npr_narrowed(engine->info.simd, is_skewed ? NPR_SIMD_PORTABLE : NPR_SIMD_AVX2);
}

static void launch(const Chain *chain, KernelId kernel, uint32_t groups, const void *arguments)
{
    const double start = chain->times ? npr_now_ms() : 0;
    const Engine *engine = chain->engine;
    const npr_simd simd = is_held(&engine->query_lock)
                              ? simd_for_a_single_query(engine, chain->variant, false)
                              : engine->info.simd;
    const HostKernel run = npr_host_kernel(simd, kernel, chain->variant);
    npr_parallel_for(chain->engine, run, groups, arguments);
    if (chain->times) chain->times->ms[chain->stage] += npr_now_ms() - start;
}

static void write_buffer(const Chain *chain, const Buffer *to, uint64_t offset, uint64_t bytes,
                         const void *from)
{
    (void)chain;
    memcpy((char *)to->host + offset, from, (size_t)bytes);
}

static void read_buffer(const Chain *chain, const Buffer *from, uint64_t offset, uint64_t bytes,
                        void *to)
{
    (void)chain;
    memcpy(to, (const char *)from->host + offset, (size_t)bytes);
}

/* Nothing is built at run time, nothing is queued, and no launch can fail. */

static npr_status prepare(Engine *engine, ProgramKind program, KernelVariant variant)
{
    (void)engine, (void)program, (void)variant;
    return NPR_OK;
}

static npr_status end_chain(Engine *engine)
{
    (void)engine;
    return NPR_OK;
}

static npr_status record(Engine *engine, Event *event)
{
    (void)engine, (void)event;
    return NPR_OK;
}

static npr_status wait_for(Engine *engine, const Event *event, bool blocks)
{
    (void)engine, (void)event, (void)blocks;
    return NPR_OK;
}

static void release_event(Engine *engine, Event *event)
{
    (void)engine, (void)event;
}

static void drain(Engine *engine)
{
    (void)engine;
}

npr_status npr_open_host(Engine *engine, const npr_context_options *options)
{
    static const Runtime runtime = {.allocate = allocate,
                                    .release = release,
                                    .prepare = prepare,
                                    .launch = launch,
                                    .write = write_buffer,
                                    .read = read_buffer,
                                    .end_chain = end_chain,
                                    .record = record,
                                    .wait = wait_for,
                                    .release_event = release_event,
                                    .drain = drain};
    TRY(npr_choose_instruction_set(engine, options->simd));
    engine->runtime = &runtime;
    engine->queue = NULL;
    engine->cancels_buffer = (Buffer){.host = &engine->cancels};
    engine->tuning = npr_default_tuning(PROFILE_C_PATH);
    if (options->threads > 1) {
        engine->info.compute_units = options->threads;
        engine->tuning.chunks =
            (uint32_t)smaller((uint64_t)CHUNKS_PER_CORE * options->threads, MAX_SHARES);
    }
    TRY(npr_override_tuning(engine, options->tuning));
    return npr_open_workers(engine, options);
}

const SingleCalls *npr_single_calls(const Engine *engine, KernelVariant variant, bool is_skewed)
{
    return &npr_host_program(simd_for_a_single_query(engine, variant, is_skewed), PROGRAM_BVH,
                             variant)
                ->single;
}
