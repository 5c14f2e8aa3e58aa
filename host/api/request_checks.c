#include "request_checks.h"

#include "pipeline/neighbourhoods.h"

static npr_status check_output(Engine *engine, const npr_request *request)
{
    npr_output output = request->output;
    if ((unsigned)output > NPR_OUTPUT_NEIGHBOURS) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "request.output %d is not an npr_output",
                    (int)output);
    }
    if (output == NPR_OUTPUT_BUFFER && request->capacity && !request->buffer) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.buffer is NULL, but its capacity is not zero");
    }
    if (output != NPR_OUTPUT_BUFFER && request->buffer) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.buffer is set, but the output is not NPR_OUTPUT_BUFFER");
    }
    if ((output == NPR_OUTPUT_CHUNKS) != (request->on_chunk != NULL)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.on_chunk and NPR_OUTPUT_CHUNKS need each other");
    }
    if (output == NPR_OUTPUT_DEVICE && !is_on_device(engine)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "NPR_OUTPUT_DEVICE needs OpenCL or CUDA, and this is the C path");
    }
    if (request->history && (output == NPR_OUTPUT_COUNT || output == NPR_OUTPUT_CHUNKS)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.history needs all pairs at once, not a count or chunks");
    }
    if ((unsigned)request->lists > NPR_LISTS_FULL) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "request.lists %d is not an npr_lists",
                    (int)request->lists);
    }
    if (output == NPR_OUTPUT_COUNT && has_details(request)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "NPR_OUTPUT_COUNT gives no lists, shifts, distances or times");
    }
    return NPR_OK;
}

static npr_status check_neighbourhoods(Engine *engine, const npr_request *request)
{
    const npr_output output = request->output;
    const bool calls_back = output == NPR_OUTPUT_NEIGHBOURS;
    REFUSE_IF(calls_back != (request->on_neighbours != NULL),
              "request.on_neighbours and NPR_OUTPUT_NEIGHBOURS need each other");
    REFUSE_IF((unsigned)request->reduction > NPR_REDUCTION_HISTOGRAM,
              "request.reduction is not an npr_reduction");
    REFUSE_IF(request->reduction != NPR_REDUCTION_HISTOGRAM &&
                  (request->bin_count || request->bin_edges),
              "request.bin_edges and bin_count are only for NPR_REDUCTION_HISTOGRAM");
    REFUSE_IF(request->reduction && ((output != NPR_OUTPUT_GROW && output != NPR_OUTPUT_DEVICE) ||
                                     has_details(request) || request->max_neighbours),
              "request.reduction needs NPR_OUTPUT_GROW or NPR_OUTPUT_DEVICE, and gives no lists, "
              "shifts or distances");
    REFUSE_IF(calls_back && request->lists == NPR_LISTS_HALF,
              "NPR_OUTPUT_NEIGHBOURS gives full lists, not half ones");
    REFUSE_IF(request->max_neighbours && ((!calls_back && request->lists != NPR_LISTS_FULL) ||
                                          output == NPR_OUTPUT_BUFFER),
              "request.max_neighbours needs NPR_LISTS_FULL, and has no pairs for a buffer");
    REFUSE_IF(needs_neighbourhoods(request) && (request->history || request->queries ||
                                                request->candidates || request->oriented_by_id),
              "a reduction, max_neighbours and NPR_OUTPUT_NEIGHBOURS do not go with a history, "
              "queries, candidates or oriented_by_id");
    return NPR_OK;
}

npr_status npr_check_request(Engine *engine, const npr_request *request)
{
    const bool in_chunks = request->output == NPR_OUTPUT_CHUNKS;
    TRY(check_output(engine, request));
    TRY(check_neighbourhoods(engine, request));
    REFUSE_IF(
        request->candidates && (in_chunks || !stores_pairs(request) || request->queries),
        "request.candidates keeps its pairs, so it does not go with a count, chunks or queries");
    REFUSE_IF(request->candidates && (request->shifts || request->distances),
              "request.candidates has no shifts or distances, since they would be stale in the "
              "next step");
    REFUSE_IF(request->times &&
                  (request->queries || request->candidates || needs_neighbourhoods(request)),
              "request.times does not go with queries, candidates, max_neighbours or "
              "NPR_OUTPUT_NEIGHBOURS");
    REFUSE_IF(request->events_only && (!request->history || request->output != NPR_OUTPUT_GROW ||
                                       has_details(request) || request->candidates),
              "request.events_only needs a history and NPR_OUTPUT_GROW, and gives no lists, "
              "candidates or values for each pair");
    REFUSE_IF(request->oriented_by_id && (request->lists == NPR_LISTS_FULL ||
                                          (in_chunks && (request->lists || request->sorted))),
              "request.oriented_by_id does not go with full lists, or with chunks of lists or of "
              "sorted pairs");
    return NPR_OK;
}

npr_status npr_check_history(npr_context *context, const npr_request *request)
{
    Engine *engine = &context->engine;
    if (!request->history) return NPR_OK;
    REFUSE_IF(request->history->context != context, "request.history belongs to another context");
    return npr_check_frame(engine, request->history, request->against != NULL);
}
