/* The functions of nearpairs_cuda.h that take a context or a search. */
#include "base/sized_structs.h"
#include "nearpairs_cuda.h"
#include "objects.h"
#include "pipeline/outputs.h"

#define CUDA_OUTPUT STRUCT_KIND(npr_cuda_output, distances)

_Static_assert(offsetof(Counters, written) == offsetof(npr_cuda_summary, written) &&
                   offsetof(Counters, status) == offsetof(npr_cuda_summary, status) &&
                   offsetof(Counters, ended) == offsetof(npr_cuda_summary, ended),
               "the summary is the beginning of the counters");

npr_status npr_cuda_context_create(npr_cuda_stream stream, const npr_context_options *options,
                                   npr_context **context)
{
    TRY(npr_new_context(options, context));
    return npr_open_context(*context, options, &(CallersQueue){NPR_BACKEND_CUDA, stream});
}

npr_cuda_stream npr_cuda_context_stream(const npr_context *context)
{
    const bool has_one =
        check_context(context) == NPR_OK && context->engine.info.backend == NPR_BACKEND_CUDA;
    return has_one ? context->engine.queue : NULL;
}

npr_status npr_cuda_search_output(npr_search *search, npr_cuda_output *output)
{
    if (!search) return NPR_ERROR_ARGUMENT;
    const SearchState *state = &search->state;
    TRY(npr_check_struct(&search->context->engine.message, CUDA_OUTPUT, output));
    npr_write_struct(CUDA_OUTPUT, &(npr_cuda_output){0}, output);
    TRY(npr_check_device_output(search, NPR_BACKEND_CUDA));
    const npr_cuda_output arrays = {.summary = state->storage.counters.handle,
                                    .pairs = npr_store_in_use(state, STORE_PAIRS)->handle,
                                    .capacity = state->sink.capacity,
                                    .previous_slots = npr_store_in_use(state, STORE_SLOTS)->handle,
                                    .began = npr_store_in_use(state, STORE_BEGAN)->handle,
                                    .ended = npr_store_in_use(state, STORE_ENDED)->handle,
                                    .offsets = npr_store_in_use(state, STORE_OFFSETS)->handle,
                                    .neighbours = npr_store_in_use(state, STORE_NEIGHBOURS)->handle,
                                    .shifts = npr_store_in_use(state, STORE_SHIFTS)->handle,
                                    .distances = {npr_store_in_use(state, STORE_DISTANCES)->handle},
                                    .counts = npr_store_in_use(state, STORE_ROW_COUNTS)->handle,
                                    .histogram = npr_store_in_use(state, STORE_HISTOGRAM)->handle,
                                    .rebuilt = is_rebuilding(state)};
    npr_write_struct(CUDA_OUTPUT, &arrays, output);
    return NPR_OK;
}
