/* The functions of nearpairs_cuda.h that take a context, a set or a search. */
#include "base/numbers.h"
#include "base/sized_structs.h"
#include "device_index.h"
#include "nearpairs_cuda.h"
#include "pipeline/outputs.h"
#include "runtime/cuda/cuda_runtime.h"

#define CUDA_OUTPUT STRUCT_KIND(npr_cuda_output, distances)
#define CUDA_SOURCE STRUCT_KIND(npr_cuda_source, option_count)

_Static_assert(offsetof(Counters, written) == offsetof(npr_cuda_summary, written) &&
                   offsetof(Counters, status) == offsetof(npr_cuda_summary, status) &&
                   offsetof(Counters, ended) == offsetof(npr_cuda_summary, ended),
               "the summary is the beginning of the counters");
_Static_assert(sizeof(IndexArguments) == sizeof(npr_cuda_index), "a kernel takes it by value");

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
                                    .rebuilt = is_rebuilding(state),
                                    .vectors = {npr_store_in_use(state, STORE_VECTORS)->handle},
                                    .edge_i = npr_store_in_use(state, STORE_EDGE_I)->handle,
                                    .edge_j = npr_store_in_use(state, STORE_EDGE_J)->handle,
                                    .times = {npr_store_in_use(state, STORE_TIMES)->handle}};
    npr_write_struct(CUDA_OUTPUT, &arrays, output);
    return NPR_OK;
}

npr_status npr_cuda_set_order(npr_set *set, uint32_t *rows)
{
    return npr_order_on_device(set, NPR_BACKEND_CUDA, npr_cuda_copy_to_caller, rows, 0);
}

extern const unsigned char npr_cuda_iterator[]; /* cmake/embed_program.cmake writes it. */

/* CUDA has only the gpu profile, so these go by the KernelVariant alone. */
#define AS_OPTIONS(variant) {"-std=c++20", "--fmad=false", "-DNPR_VARIANT=" #variant},
static const char *const ITERATOR_OPTIONS[VARIANT_COUNT][3] = {GPU_ITERATOR_VARIANTS(AS_OPTIONS)};

npr_status npr_cuda_neighbour_source(npr_set *set, npr_cuda_source *source)
{
    uint32_t variant = 0;
    TRY(npr_iterator_variant(set, NPR_BACKEND_CUDA, &variant));
    TRY(npr_check_struct(message_of(set->engine), CUDA_SOURCE, source));
    const npr_cuda_source ours = {.text = (const char *)npr_cuda_iterator,
                                  .options = ITERATOR_OPTIONS[variant % VARIANT_COUNT],
                                  .option_count = LENGTH(*ITERATOR_OPTIONS)};
    npr_write_struct(CUDA_SOURCE, &ours, source);
    return NPR_OK;
}

npr_status npr_cuda_bind_index(npr_set *set, const npr_cuda_source *source, npr_cuda_index *index)
{
    uint32_t variant = 0;
    TRY(npr_iterator_variant(set, NPR_BACKEND_CUDA, &variant));
    TRY(npr_check_struct(message_of(set->engine), CUDA_SOURCE, source));
    if (!index) return FAIL(set->engine, NPR_ERROR_ARGUMENT, "there is no place for the index");
    IndexArguments arguments;
    const bool is_served = source->options == ITERATOR_OPTIONS[variant % VARIANT_COUNT];
    TRY(npr_index_arguments(set, is_served, &arguments));
    *index = (npr_cuda_index){{0}};
    memcpy(index, &arguments.members, sizeof arguments.members);
    return NPR_OK;
}
