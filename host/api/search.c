/* Searches: creating them, submitting a request, and collecting its result. */
#include "base/sized_structs.h"
#include "capture.h"
#include "ghosts/ghosts.h"
#include "pipeline/result.h"
#include "request.h"
#include "runtime/memory.h"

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

static void release_search(npr_search *search)
{
    Engine *engine = &search->context->engine;
    npr_release_ghosts(engine, search->ghosts);
    npr_release_index(engine, &search->queries);
    npr_release_search_state(engine, &search->state);
    npr_release(engine, search, sizeof *search);
}

void npr_destroy_helpers(npr_search *search)
{
    for (int k = 0; k < 2; k++) {
        if (search->helpers[k]) release_search(search->helpers[k]);
        search->helpers[k] = NULL;
    }
}

void npr_search_destroy(npr_search *search)
{
    if (!search) return;
    Engine *engine = &search->context->engine;
    npr_settle(engine, &search->state);
    npr_search **link = &search->context->searches;
    while (*link != search) link = &(*link)->next;
    *link = search->next;
    npr_destroy_helpers(search);
    release_search(search);
}

static void note_other_memory(npr_search *search, const npr_set *set, const npr_request *request)
{
    Index *const *searched = search->state.task.sets;
    npr_result rest = {0};
    npr_report_rest(set, searched[request->queries != NULL], &rest);
    if (request->against) npr_report_rest(request->against, searched[1], &rest);
    if (search->ghosts) npr_report_ghosts(search->ghosts, &rest);
    for (int k = 0; k < 2 && search->helpers[k]; k++) {
        npr_report_storage(&search->helpers[k]->state.storage, &rest);
        npr_report_storage(&search->helpers[k]->state.candidates.storage, &rest);
    }
    search->other_set_bytes = rest.set_bytes + rest.pair_bytes;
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
    TRY(npr_take_request(search, set, given, cancels, waits));
    const npr_request *request = &state->request;

    note_other_memory(search, set, request);
    if (request->history) npr_begin_frame(request->history, &state->frame, state);
    TRY(npr_begin_search(engine, state));
    search->is_uncollected = true;
    return NPR_OK;
}

npr_status npr_search_submit(npr_search *search, npr_set *set, const npr_request *request)
{
    if (!search) return NPR_ERROR_ARGUMENT;
    Engine *engine = &search->context->engine;
    if (!is_being_captured(engine))
        return submit(search, set, request, atomic_load(&engine->cancels), false);
    engine->is_capturing = true;
    const npr_status status =
        submit(search, set, request, UINT32_MAX, false); /* No cancel reaches it. */
    engine->is_capturing = false;
    return status == NPR_OK ? npr_search_detach(search) : status;
}

npr_status npr_search_detach(npr_search *search)
{
    if (!search) return NPR_ERROR_ARGUMENT;
    Engine *engine = &search->context->engine;
    SearchState *state = &search->state;
    const npr_request *request = &state->request;
    if (state->phase == PHASE_DETACHED) return NPR_OK;
    if (!search->is_uncollected)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the search is not unfinished, so there is nothing to detach");
    if (request->output != NPR_OUTPUT_DEVICE || !request->capacity || request->history ||
        request->candidates || request->bin_count)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "only a search for NPR_OUTPUT_DEVICE, with a capacity and no history, "
                    "candidates or histogram, can be detached");
    state->phase = PHASE_DETACHED;
    search->is_uncollected = false;
    return NPR_OK;
}

npr_status npr_check_device_output(npr_search *search, npr_backend backend)
{
    Engine *engine = &search->context->engine;
    const SearchState *state = &search->state;
    const bool has_failed =
        state->phase == PHASE_IDLE || (state->phase == PHASE_DONE && state->status != NPR_OK);
    if (has_failed || state->request.output != NPR_OUTPUT_DEVICE)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the search's last submit failed, or was not for NPR_OUTPUT_DEVICE");
    if (engine->info.backend == backend) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "the search is not on %s",
                backend == NPR_BACKEND_CUDA ? "CUDA" : "OpenCL");
}

/* A call that fails early still leaves no stale pointer in the result. */
static npr_status clear_result(Engine *engine, npr_result *result)
{
    TRY(npr_check_struct(message_of(engine), RESULT, result));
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
    if (state->phase == PHASE_DETACHED)
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the search was detached or captured, so only its summary on the device has "
                    "its result");
    if (is_unfinished(state)) TRY(refuse_to_wait_in_capture(engine));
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
    TRY(refuse_to_wait_in_capture(&search->context->engine));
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
    TRY(refuse_to_wait_in_capture(engine));
    npr_request asked;
    TRY(npr_read_struct(message_of(engine), REQUEST, request, &asked));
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
