#include "request.h"

#include "base/lattice.h"
#include "base/sized_structs.h"
#include "capture.h"
#include "pipeline/bvh.h"
#include "pipeline/fallback.h"
#include "pipeline/lists.h"

static npr_status check_output(Engine *engine, const npr_request *request)
{
    npr_output output = request->output;
    if ((unsigned)output > NPR_OUTPUT_DEVICE) {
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
                    "NPR_OUTPUT_COUNT gives no lists, shifts or distances");
    }
    return NPR_OK;
}

static const char *shape_name(KernelVariant variant)
{
    static const char *const names[] = {[0] = "2D spheres",
                                        [VARIANT_3D] = "3D spheres",
                                        [VARIANT_BOXES] = "2D boxes",
                                        [VARIANT_BOXES | VARIANT_3D] = "3D boxes"};
    return names[variant & (VARIANT_BOXES | VARIANT_3D)];
}

static npr_status check_against(Engine *engine, const npr_set *set, npr_set *against)
{
    if (against == set || against->context != set->context) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.against must be another set of the same context");
    }
    TRY(npr_ready_set(against));
    const Layout *first = &set->index.layout;
    const Layout *second = &against->index.layout;
    if (!first->count || !second->count) return NPR_OK;
    if ((first->variant ^ second->variant) & ~VARIANT_IN_SPACE) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the set has %s in float%zu, and request.against has %s in float%zu",
                    shape_name(first->variant), 8 * real_bytes(first->variant),
                    shape_name(second->variant), 8 * real_bytes(second->variant));
    }
    if (!npr_same_space(&first->space, &second->space)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the set and request.against differ in their periods or their kind of reach");
    }
    if (set->options.margin == against->options.margin) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "the set has a margin of %g, and request.against of %g",
                set->options.margin, against->options.margin);
}

static npr_status check_objects(npr_context *context, npr_set *set, const npr_request *request)
{
    Engine *engine = &context->engine;
    TRY(npr_ready_set(set));
    if (request->against) TRY(check_against(engine, set, request->against));
    if (request->distances && is_boxes(set->index.layout.variant))
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.distances is for spheres, and the set has boxes");
    if (!request->history) return NPR_OK;
    if (request->history->context != context)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "request.history belongs to another context");
    return npr_check_frame(engine, request->history, request->against != NULL);
}

static npr_status prepare_pairs(npr_set *set, const npr_request *request, bool may_give_up,
                                Task *task)
{
    TRY(check_objects(set->context, set, request));
    npr_set *second = request->against ? request->against : set;
    set->was_paired = second->was_paired = true;
    *task = (Task){
        .sets = {&set->index, &second->index},
        .pass = {.side = request->against ? SIDE_FIRST : SIDE_WITHIN,
                 .wants_both_ends = request->lists == NPR_LISTS_FULL && !request->against,
                 .skip_invalid = {set->options.skip_invalid, second->options.skip_invalid}},
        .holes = npr_holes_in(&set->edits) + (request->against ? npr_holes_in(&second->edits) : 0)};
    npr_choose_traversal(set->engine, task);
    return npr_plan_fallback(task, set, second, may_give_up);
}

/* A batch's answers are always lists. The nearest are found in their order, so they need a sort
 * only where lists would lose that order, or where the caller also reads them as pairs. */
static npr_request with_answers_as_lists(const Engine *engine, npr_request request, uint32_t kind)
{
    const bool keeps_order = npr_lists_are_stable(engine);
    if (request.output != NPR_OUTPUT_COUNT) request.lists = NPR_LISTS_HALF;
    if (kind == QUERY_NEAREST && request.lists && !keeps_order) request.sorted = true;
    if (is_ranked(kind) && request.output != NPR_OUTPUT_BUFFER && keeps_order)
        request.sorted = false;
    return request;
}

npr_status npr_take_request(npr_search *search, npr_set *set, const npr_request *given, bool waits)
{
    Engine *engine = &search->context->engine;
    SearchState *state = &search->state;
    npr_request request;
    TRY(npr_read_struct(message_of(engine), REQUEST, given, &request));
    TRY(check_output(engine, &request));
    if (!set || set->context != search->context)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the set is NULL, or belongs to another context");
    if (engine->is_capturing) TRY(npr_check_captured_request(set, &request));
    /* A caller who reserves room on the device may read the pairs there before any wait. */
    const bool may_give_up = waits || request.output != NPR_OUTPUT_DEVICE || !request.capacity;
    TRY(request.queries ? npr_prepare_batch(search, set, &request, &state->task)
                        : prepare_pairs(set, &request, may_give_up, &state->task));
    state->task.pass.may_give_up = may_give_up;
    state->request =
        request.queries ? with_answers_as_lists(engine, request, state->task.spec.kind) : request;
    return NPR_OK;
}
