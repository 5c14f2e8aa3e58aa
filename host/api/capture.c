#include "capture.h"

static npr_status refuse(Engine *engine, const char *what)
{
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "the stream is being captured, and a graph cannot have %s", what);
}

npr_status npr_check_captured_update(npr_set *set, const Source *source)
{
    if (set->options.margin > 0) return refuse(set->engine, "a set with a margin");
    return source->count && !source->on_device ? refuse(set->engine, "shapes in host memory")
                                               : NPR_OK;
}

npr_status npr_check_captured_request(npr_set *set, const npr_request *request)
{
    if (request->output != NPR_OUTPUT_DEVICE || !request->capacity)
        return refuse(set->engine, "any output but NPR_OUTPUT_DEVICE with a capacity");
    if (request->history || request->queries) return refuse(set->engine, "a history or queries");
    if (request->candidates || request->bin_count)
        return refuse(set->engine, "candidates or a histogram");
    const bool has_margin =
        set->options.margin > 0 || (request->against && request->against->options.margin > 0);
    return has_margin ? refuse(set->engine, "a set with a margin") : NPR_OK;
}
