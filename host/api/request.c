#include "request.h"

#include "base/lattice.h"
#include "base/sized_structs.h"
#include "capture.h"
#include "edited_search.h"
#include "ghost_sets.h"
#include "pipeline/bvh.h"
#include "pipeline/fallback.h"
#include "pipeline/lists.h"
#include "pipeline/neighbourhoods.h"
#include "pipeline/swept.h"
#include "request_checks.h"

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
    TRY(npr_check_set(against));
    const Layout *first = &set->index.layout;
    const Layout *second = &against->index.layout;
    if (!npr_set_rows(set) || !npr_set_rows(against)) return NPR_OK;
    if ((first->variant ^ second->variant) & (VARIANT_3D | VARIANT_FLOAT64)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the set has %s in float%zu, and request.against has %s in float%zu",
                    shape_name(first->variant), 8 * real_bytes(first->variant),
                    shape_name(second->variant), 8 * real_bytes(second->variant));
    }
    if (npr_same_space(&first->space, &second->space)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "the set and request.against differ in their periods or their kind of reach");
}

/* For sets that need sweeps. A difference in margin is no matter to neighbourhoods, which use none.
 */
static npr_status check_sweeps(Engine *engine, const Index *first, const Index *second,
                               const npr_request *request)
{
    const bool is_mixed = is_boxes(first->layout.variant) != is_boxes(second->layout.variant);
    const bool moves = has_displacements(first) || has_displacements(second);
    const char *cause = moves      ? "shapes with displacements"
                        : is_mixed ? "spheres against boxes"
                                   : "two sets whose margins differ";
    if (request->candidates)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "request.candidates does not go with %s", cause);
    if (needs_neighbourhoods(request) && (moves || is_mixed)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "counts for each row, histograms, max_neighbours and NPR_OUTPUT_NEIGHBOURS do "
                    "not go with %s: ask for lists",
                    cause);
    }
    if (!request->distances || !is_mixed || !count_of(second)) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT,
                "request.distances is for spheres, and request.against has boxes");
}

static npr_status check_objects(npr_context *context, npr_set *set, const npr_request *request)
{
    Engine *engine = &context->engine;
    TRY(npr_check_set(set));
    if (request->against) TRY(check_against(engine, set, request->against));
    if (request->distances && is_boxes(set->index.layout.variant))
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "request.distances is for spheres, and the set has boxes");
    if ((request->max_neighbours || request->reduction == NPR_REDUCTION_HISTOGRAM) &&
        is_boxes(set->index.layout.variant))
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "max_neighbours and histograms are for spheres, and the set has boxes");
    return npr_check_history(context, request);
}

static npr_status prepare_pairs(npr_search *search, npr_set *set, const npr_request *request,
                                uint32_t cancels, bool may_give_up, Task *task)
{
    TRY(check_objects(set->context, set, request));
    npr_set *second = request->against ? request->against : set;
    if (npr_prepare_edited_search(search, set, request, cancels)) return NPR_OK;
    TRY(npr_ready_set(set));
    TRY(npr_ready_set(second));
    set->was_paired = second->was_paired = true;
    *task = (Task){
        .sets = {&set->index, &second->index},
        .pass = {.side = request->against ? SIDE_FIRST : SIDE_WITHIN,
                 .wants_both_ends = request->lists == NPR_LISTS_FULL && !request->against &&
                                    !request->max_neighbours,
                 .skip_invalid = {set->options.skip_invalid, second->options.skip_invalid}},
        .holes = npr_holes_in(&set->edits) + (request->against ? npr_holes_in(&second->edits) : 0)};
    if (npr_needs_sweeps(&set->index, &second->index)) {
        TRY(check_sweeps(set->engine, &set->index, &second->index, request));
        if (!needs_neighbourhoods(request)) return npr_plan_sweeps(task, set, second);
    }
    npr_choose_traversal(set->engine, task);
    if (needs_neighbourhoods(request)) TRY(npr_index_for_neighbourhoods(task, set, second));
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

static bool has_ids(const npr_set *set)
{
    return set->edits.is_open ? set->edits.has_ids && set->edits.rows
                              : set->index.layout.bytes[ARRAY_IDS] > 0;
}

/* Spells out what a request implies, and drops what makes no difference to this set. Lists on a
 * device or from ghosts reach a callback for neighbours as chunks. */
static npr_request spelt_out(const Engine *engine, npr_request request, const npr_set *set)
{
    request.distances |= request.max_neighbours > 0;
    request.sorted &= !request.max_neighbours && !request.reduction;
    if (request.on_neighbours) request.lists = NPR_LISTS_FULL;
    if (request.on_neighbours && (is_on_device(engine) || uses_ghosts(set, &request)))
        request.output = NPR_OUTPUT_CHUNKS;
    request.oriented_by_id &=
        !request.against && !request.queries && stores_pairs(&request) && has_ids(set);
    return request;
}

npr_status npr_take_request(npr_search *search, npr_set *set, const npr_request *given,
                            uint32_t cancels, bool waits)
{
    Engine *engine = &search->context->engine;
    SearchState *state = &search->state;
    npr_request request;
    TRY(npr_read_struct(message_of(engine), REQUEST, given, &request));
    TRY(npr_check_request(engine, &request));
    if (!set || set->context != search->context)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the set is NULL, or belongs to another context");
    REFUSE_IF(request.against &&
                  (request.against == set || request.against->context != set->context),
              "request.against must be another set of the same context");
    REFUSE_IF((request.vectors || request.edge_index) && !uses_ghosts(set, &request),
              "request.vectors and edge_index need shapes with NPR_IMAGES_ALL, which an open world "
              "may have too");
    if (engine->is_capturing) TRY(npr_check_captured_request(set, &request));
    request = spelt_out(engine, request, set);
    /* A caller who reserves room on the device may read the pairs there before any wait. */
    const bool may_give_up = waits || request.output != NPR_OUTPUT_DEVICE || !request.capacity;
    if (request.history && request.history->context == search->context)
        npr_settle_patch(engine, request.history);
    if (uses_ghosts(set, &request))
        TRY(npr_prepare_ghosts(search, set, &request, cancels, &state->task));
    else
        TRY(request.queries
                ? npr_prepare_batch(search, set, &request, &state->task)
                : prepare_pairs(search, set, &request, cancels, may_give_up, &state->task));
    if (request.history)
        TRY(npr_apply_patches(engine, request.history, state->task.known.follows_history));
    if (request.reduction == NPR_REDUCTION_HISTOGRAM)
        TRY(npr_take_bin_edges(engine, &request, state->task.sets[0]->layout.variant,
                               &state->bin_edges));
    state->task.pass.may_give_up = may_give_up;
    state->task.pass.cancels = cancels;
    state->task.cancels = &engine->cancels;
    state->request =
        request.queries ? with_answers_as_lists(engine, request, state->task.spec.kind) : request;
    return NPR_OK;
}
