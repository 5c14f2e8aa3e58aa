/* Contexts: choosing a backend, and owning what is made on it. */
#include "base/arithmetic.h"
#include "base/sized_structs.h"
#include "base/system.h"
#include "objects.h"
#include "runtime/cuda/cuda_runtime.h"
#include "runtime/host/host.h"
#include "runtime/host/parallel_for.h"
#include "runtime/left_out.h"
#include "runtime/memory.h"
#include "runtime/opencl/opencl.h"

#include <inttypes.h>
#include <string.h>

static npr_status check_options(Engine *engine, const npr_context_options *options,
                                const CallersQueue *queue)
{
    if ((unsigned)options->backend > NPR_BACKEND_CUDA) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.backend %d is not an npr_backend",
                    (int)options->backend);
    }
    if ((unsigned)options->kernels > NPR_KERNELS_CPU) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.kernels %d is not an npr_kernels",
                    (int)options->kernels);
    }
    if ((unsigned)options->simd > NPR_SIMD_AVX512) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.simd %d is not an npr_simd",
                    (int)options->simd);
    }
    if (!options->allocator.allocate != !options->allocator.release) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "options.allocator needs both of its functions, or neither");
    }
    if (options->threads > NPR_MAX_THREADS) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "options.threads is %" PRIu32 ", and the most is %d", options->threads,
                    NPR_MAX_THREADS);
    }
    if (!options->tasks.enqueue != !options->tasks.finish)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "options.tasks needs both of its functions, or neither");
    if (options->cache_folder && !*options->cache_folder && !options->no_cache)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "options.cache_folder is empty: name a folder, or set options.no_cache");
    if (options->backend == NPR_BACKEND_CPU && (options->device || queue)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the C path takes no OpenCL device or queue, and none of CUDA");
    }
    if (queue && options->backend && options->backend != queue->backend)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "options.backend is not that of the queue or stream");
    if (options->device && queue) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "options.device is set, but the queue or stream decides the device");
    }
    return NPR_OK;
}

static npr_status open_backend(npr_context *context, const npr_context_options *options,
                               const CallersQueue *queue)
{
    Engine *engine = &context->engine;
    if (options->backend == NPR_BACKEND_CPU) return npr_open_host(engine, options);
    if ((queue ? queue->backend : options->backend) == NPR_BACKEND_CUDA)
        return npr_open_cuda(engine, options, queue ? &queue->handle : NULL);
    if (!context->may_leave_device)
        return npr_open_opencl(engine, options, queue ? queue->handle : NULL);
    TRY(npr_open_gpu(engine, options));
    return engine->device ? NPR_OK : npr_open_host(engine, options);
}

npr_status npr_open_context(npr_context *context, const npr_context_options *given,
                            const CallersQueue *queue)
{
    Engine *engine = &context->engine;
    npr_context_options options;
    TRY(npr_check_arithmetic(message_of(engine)));
    TRY(npr_read_struct(message_of(engine), CONTEXT_OPTIONS, given, &options));
    TRY(check_options(engine, &options, queue));
    engine->memory_limit = options.memory_limit ? options.memory_limit : UINT64_MAX;
    context->for_host = (npr_context_options){
        .simd = options.simd, .threads = options.threads, .tasks = options.tasks};
    context->may_leave_device = options.backend == NPR_BACKEND_AUTO && !options.device && !queue;
    TRY(open_backend(context, &options, queue));
    context->is_open = true;
    return NPR_OK;
}

/* The device stays open, since the caller may have asked for its queue. */
npr_status npr_admit_variant(npr_context *context, const Source *source)
{
    Engine *engine = &context->engine;
    TRY(check_variant_is_built(engine, source->variant));
    if (!(source->variant & VARIANT_FLOAT64) || engine->info.has_float64) return NPR_OK;
    if (!context->may_leave_device || source->on_device || total_of(engine->memory_held)) {
        return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                    "%s has no float64: give float32 shapes, or use a context on the C path",
                    engine->info.name);
    }
    TRY(npr_open_host(engine, &context->for_host));

    return NPR_OK;
}

/* Options that are wrong still need a context to carry the message. */
static npr_allocator allocator_of(const npr_context_options *options)
{
    bool given = npr_check_struct(NULL, CONTEXT_OPTIONS, options) == NPR_OK &&
                 options->allocator.allocate && options->allocator.release;
    return given ? options->allocator : npr_system_allocator();
}

npr_status npr_new_context(const npr_context_options *options, npr_context **context)
{
    if (!context) return NPR_ERROR_ARGUMENT;
    npr_allocator allocator = allocator_of(options);
    npr_context *made = *context = allocator.allocate(allocator.user, sizeof *made, PAGE_BYTES);
    if (!made) return NPR_ERROR_MEMORY;
    memset(made, 0, sizeof *made);
    made->engine.allocator = allocator;
    made->engine.variant_if_empty = VARIANT_3D;
    return NPR_OK;
}

npr_status npr_context_create(const npr_context_options *options, npr_context **context)
{
    TRY(npr_new_context(options, context));
    return npr_open_context(*context, options, NULL);
}

void npr_context_destroy(npr_context *context)
{
    if (!context) return;
    while (context->searches) npr_search_destroy(context->searches);
    while (context->histories) npr_history_destroy(context->histories);
    while (context->sets) npr_set_destroy(context->sets);
    npr_close_workers(&context->engine);
    if (context->engine.device)
        (context->engine.info.backend == NPR_BACKEND_CUDA ? npr_close_cuda
                                                          : npr_close_opencl)(&context->engine);
    npr_release(&context->engine, context, sizeof *context);
}

_Static_assert(ATOMIC_INT_LOCK_FREE == 2, "a signal handler can only use a lock-free atomic");

void npr_context_cancel(npr_context *context)
{
    if (context) atomic_fetch_add(&context->engine.cancels, 1);
}

void npr_context_end_threads(npr_context *context)
{
    if (context) npr_end_threads(&context->engine);
}

npr_status npr_context_describe(npr_context *context, npr_device_info *info)
{
    TRY(check_context(context));
    TRY(npr_check_struct(&context->engine.message, DEVICE_INFO, info));
    npr_write_struct(DEVICE_INFO, &context->engine.info, info);
    return NPR_OK;
}
