/* The functions of nearpairs_cl.h. */
#include "base/sized_structs.h"
#include "device_index.h"
#include "pipeline/outputs.h"
#include "runtime/opencl/callers_objects.h"

#define CL_OUTPUT STRUCT_KIND(npr_cl_output, distances)
#define CL_SOURCE STRUCT_KIND(npr_cl_source, options)

_Static_assert(offsetof(Counters, written) == offsetof(npr_cl_summary, written) &&
                   offsetof(Counters, status) == offsetof(npr_cl_summary, status) &&
                   offsetof(Counters, began) == offsetof(npr_cl_summary, began) &&
                   offsetof(Counters, ended) == offsetof(npr_cl_summary, ended),
               "the summary is the beginning of the counters");

npr_status npr_cl_context_create(cl_command_queue queue, const npr_context_options *options,
                                 npr_context **context)
{
    TRY(npr_new_context(options, context));
    if (!queue) return FAIL(&(*context)->engine, NPR_ERROR_ARGUMENT, "the queue is NULL");
    return npr_open_context(*context, options, &(CallersQueue){NPR_BACKEND_OPENCL, queue});
}

cl_command_queue npr_cl_queue(const npr_context *context)
{
    const bool has_one =
        check_context(context) == NPR_OK && context->engine.info.backend == NPR_BACKEND_OPENCL;
    return has_one ? context->engine.queue : NULL;
}

npr_status npr_cl_set_update(npr_set *set, const npr_shapes *shapes, cl_uint wait_count,
                             const cl_event *wait_list, cl_event *done)
{
    if (done) *done = NULL;
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = set->engine;
    if (engine->info.backend != NPR_BACKEND_OPENCL)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "%s takes no events of OpenCL's",
                    is_on_device(engine) ? "CUDA" : "the C path");
    if (wait_count && !wait_list)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "wait_list is NULL, but wait_count is not zero");
    TRY(npr_check_idle(set));
    if (wait_count) TRY(engine->runtime->queue_after(engine, wait_count, wait_list));
    TRY(npr_set_update(set, shapes));
    if (!done) return NPR_OK;
    Event event = {0};
    TRY(engine->runtime->record(engine, &event));
    *done = event.handle;
    return NPR_OK;
}

npr_status npr_cl_search_output(npr_search *search, npr_cl_output *output)
{
    if (!search) return NPR_ERROR_ARGUMENT;
    Engine *engine = &search->context->engine;
    const SearchState *state = &search->state;
    TRY(npr_check_struct(message_of(engine), CL_OUTPUT, output));
    npr_write_struct(CL_OUTPUT, &(npr_cl_output){0}, output);
    TRY(npr_check_device_output(search, NPR_BACKEND_OPENCL));
    const npr_cl_output buffers = {.done = state->event.handle,
                                   .summary = state->storage.counters.handle,
                                   .pairs = npr_store_in_use(state, STORE_PAIRS)->handle,
                                   .capacity = state->sink.capacity,
                                   .previous_slots = npr_store_in_use(state, STORE_SLOTS)->handle,
                                   .began = npr_store_in_use(state, STORE_BEGAN)->handle,
                                   .ended = npr_store_in_use(state, STORE_ENDED)->handle,
                                   .offsets = npr_store_in_use(state, STORE_OFFSETS)->handle,
                                   .neighbours = npr_store_in_use(state, STORE_NEIGHBOURS)->handle,
                                   .shifts = npr_store_in_use(state, STORE_SHIFTS)->handle,
                                   .distances = npr_store_in_use(state, STORE_DISTANCES)->handle,
                                   .counts = npr_store_in_use(state, STORE_ROW_COUNTS)->handle,
                                   .histogram = npr_store_in_use(state, STORE_HISTOGRAM)->handle,
                                   .rebuilt = is_rebuilding(state),
                                   .vectors = npr_store_in_use(state, STORE_VECTORS)->handle,
                                   .edge_i = npr_store_in_use(state, STORE_EDGE_I)->handle,
                                   .edge_j = npr_store_in_use(state, STORE_EDGE_J)->handle,
                                   .times = npr_store_in_use(state, STORE_TIMES)->handle};
    npr_write_struct(CL_OUTPUT, &buffers, output);
    return NPR_OK;
}

npr_status npr_cl_set_order(npr_set *set, cl_mem rows, size_t offset)
{
    return npr_order_on_device(set, NPR_BACKEND_OPENCL, npr_copy_to_caller, rows, offset);
}

extern const unsigned char npr_opencl_iterator[]; /* cmake/embed_program.cmake writes it. */

#define AS_OPTIONS(variant) "-DNPR_VARIANT=" #variant,
static const char *const ITERATOR_OPTIONS[] = {CPU_ITERATOR_VARIANTS(AS_OPTIONS)
                                                   GPU_ITERATOR_VARIANTS(AS_OPTIONS)};

npr_status npr_cl_neighbour_source(npr_set *set, npr_cl_source *source)
{
    uint32_t variant = 0;
    TRY(npr_iterator_variant(set, NPR_BACKEND_OPENCL, &variant));
    TRY(npr_check_struct(message_of(set->engine), CL_SOURCE, source));
    const npr_cl_source ours = {.text = (const char *)npr_opencl_iterator,
                                .options = ITERATOR_OPTIONS[variant]};
    npr_write_struct(CL_SOURCE, &ours, source);
    return NPR_OK;
}

#define AS_LAYOUT(type, name) {offsetof(IndexArguments, members.name), sizeof(type)},
static const Parameter INDEX_LAYOUT[] = {INDEX_PARAMETERS(AS_LAYOUT, own)
                                             AS_LAYOUT(uint32_t, own_skips_invalid){0, 0}};

npr_status npr_cl_bind_index(npr_set *set, const npr_cl_source *source, cl_kernel kernel,
                             cl_uint *argument)
{
    uint32_t variant = 0;
    TRY(npr_iterator_variant(set, NPR_BACKEND_OPENCL, &variant));
    Engine *engine = set->engine;
    TRY(npr_check_struct(message_of(engine), CL_SOURCE, source));
    if (!kernel || !argument)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the kernel or the argument's number is NULL");
    IndexArguments arguments;
    TRY(npr_index_arguments(set, source->options == ITERATOR_OPTIONS[variant], &arguments));
    return npr_set_callers_arguments(engine, kernel, argument, INDEX_LAYOUT, &arguments);
}
