/* Searches: checking a request, and handing over what came of it. */
#include "pipeline/fallback.h"
#include "base/lattice.h"
#include "runtime/memory.h"
#include "objects.h"
#include "base/sized_structs.h"
#include "pipeline/bvh.h"
#include "pipeline/index.h"

npr_status npr_search_create(npr_context *context, npr_search **search)
{
    if (search) *search = NULL;
    TRY(check_context(context));
    if (!search)
        return FAIL(&context->engine, NPR_ERROR_ARGUMENT, "there is no place for the new search");
    npr_search *made = npr_allocate(&context->engine, sizeof *made);
    if (!made) return NPR_ERROR_MEMORY;
    *made = (npr_search){.context = context, .next = context->searches};
    *search = context->searches = made;
    return NPR_OK;
}

void npr_search_destroy(npr_search *search)
{
    if (!search) return;
    Engine *engine = &search->context->engine;
    npr_settle(engine, &search->state);
    npr_search **link = &search->context->searches;
    while (*link != search) link = &(*link)->next;
    *link = search->next;
    npr_storage_release(engine, &search->state.storage);
    npr_storage_release(engine, &search->state.candidates.storage);
    engine->backend->forget(engine, &search->state.event);
    npr_release_index(engine, &search->asked);
    npr_release(engine, search, sizeof *search);
}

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
    if (output == NPR_OUTPUT_DEVICE && !engine->queue) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "NPR_OUTPUT_DEVICE needs OpenCL, and this is the C path");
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
    if (!first->frame.count || !second->frame.count) return NPR_OK;
    if ((first->variant ^ second->variant) & ~VARIANT_IN_SPACE) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the set has %s in float%zu, and request.against has %s in float%zu",
                    shape_name(first->variant), 8 * real_bytes(first->variant), shape_name(second->variant),
                    8 * real_bytes(second->variant));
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

static npr_status prepare_pairs(npr_set *set, const npr_request *request, bool waits, Task *task)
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
    npr_plan_walk(task, &set->context->engine.tuning);
    /* A caller who reserves room on the device may read the pairs there before any wait. */
    const bool has_one_attempt =
        !waits && request->output == NPR_OUTPUT_DEVICE && request->capacity;
    return npr_plan_fallback(task, set, second, !has_one_attempt);
}

static void note_other_memory(npr_search *search, const npr_set *set, const npr_request *request)
{
    Index *const *searched = search->state.task.sets;
    npr_result rest = {0};
    npr_report_rest(set, searched[request->queries != NULL], &rest);
    if (request->against) npr_report_rest(request->against, searched[1], &rest);
    search->other_set_bytes = rest.set_bytes;
    search->other_staging_bytes = rest.staging_bytes;
}

/* `cancels` is the engine's count as the caller's call began. With `waits`, that call goes on to
 * wait for the result. */
static npr_status submit(npr_search *search, npr_set *set, const npr_request *given,
                         uint32_t cancels, bool waits)
{
    Engine *engine = &search->context->engine;
    SearchState *state = &search->state;
    if (search->is_uncollected)
        return FAIL(engine, NPR_ERROR_BUSY, "the search is unfinished: wait for it first");
    state->phase = PHASE_IDLE;
    npr_request request;
    TRY(npr_read_struct(engine, REQUEST, given, &request));
    TRY(check_output(engine, &request));
    if (!set || set->context != search->context)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the set is NULL, or belongs to another context");
    TRY(request.queries ? npr_prepare_batch(search, set, &request, &state->task)
                        : prepare_pairs(set, &request, waits, &state->task));
    state->task.cancels = &engine->cancels;
    state->task.pass.cancels = cancels;
    state->request = request;
    note_other_memory(search, set, &request);
    if (request.history) npr_begin_frame(request.history, &state->frame, state);
    TRY(npr_begin_search(engine, state));
    search->is_uncollected = true;
    return NPR_OK;
}

npr_status npr_search_submit(npr_search *search, npr_set *set, const npr_request *request)
{
    if (!search) return NPR_ERROR_ARGUMENT;
    return submit(search, set, request, atomic_load(&search->context->engine.cancels), false);
}

/* A call that fails early still leaves no stale pointer in the result. */
static npr_status clear_result(Engine *engine, npr_result *result)
{
    TRY(npr_check_struct(engine, RESULT, result));
    npr_write_struct(RESULT, &(npr_result){0}, result);
    return NPR_OK;
}

static npr_status collect(npr_search *search, npr_result *result, bool wait)
{
    if (!search) return NPR_ERROR_ARGUMENT;
    Engine *engine = &search->context->engine;
    SearchState *state = &search->state;
    TRY(clear_result(engine, result));
    if (state->phase == PHASE_IDLE)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "nothing is submitted, or the last submit failed");
    npr_advance(engine, state, wait);
    if (is_unfinished(state)) return NPR_PENDING;
    search->is_uncollected = false;
    npr_write_struct(RESULT, &state->result, result);
    result->set_bytes += search->other_set_bytes;
    result->staging_bytes += search->other_staging_bytes;
    if (state->status == NPR_OK) return NPR_OK;
    return FAIL(engine, state->status, "%s", state->message);
}

npr_status npr_search_poll(npr_search *search, npr_result *result)
{
    return collect(search, result, false);
}

npr_status npr_search_wait(npr_search *search, npr_result *result)
{
    return collect(search, result, true);
}

npr_status npr_search_run(npr_search *search, npr_set *set, const npr_request *request,
                          npr_result *result)
{
    if (!search) return NPR_ERROR_ARGUMENT;
    TRY(clear_result(&search->context->engine, result));
    TRY(submit(search, set, request, atomic_load(&search->context->engine.cancels), true));
    return npr_search_wait(search, result);
}

static npr_status find_with_own_objects(npr_context *context, const npr_shapes *shapes,
                                        const npr_request *request, uint32_t cancels,
                                        npr_result *result)
{
    if (!context->own_set) TRY(npr_set_create(context, NULL, &context->own_set));
    if (!context->own_search) TRY(npr_search_create(context, &context->own_search));
    TRY(npr_set_update(context->own_set, shapes));
    TRY(submit(context->own_search, context->own_set, request, cancels, true));
    return npr_search_wait(context->own_search, result);
}

npr_status npr_find_pairs(npr_context *context, const npr_shapes *shapes,
                          const npr_request *request, npr_result *result)
{
    TRY(check_context(context));
    Engine *engine = &context->engine;
    TRY(clear_result(engine, result));
    npr_request asked;
    TRY(npr_read_struct(engine, REQUEST, request, &asked));
    if (asked.output == NPR_OUTPUT_DEVICE) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "NPR_OUTPUT_DEVICE needs a search of the caller's own, to ask for the buffers");
    }
    bool is_warm = context->own_search != NULL;
    const uint32_t cancels = atomic_load(&engine->cancels);
    npr_status status = find_with_own_objects(context, shapes, request, cancels, result);
    if (status != NPR_ERROR_MEMORY || !is_warm) return status;
    /* The caller cannot free what earlier frames left in these. */
    npr_search_destroy(context->own_search);
    npr_set_destroy(context->own_set);
    context->own_search = NULL;
    context->own_set = NULL;
    TRY(clear_result(engine, result));
    return find_with_own_objects(context, shapes, request, cancels, result);
}
