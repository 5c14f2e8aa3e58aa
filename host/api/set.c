/* Sets: creating them, and updating them with each frame's shapes. */
#include "base/sized_structs.h"
#include "capture.h"
#include "ghost_sets.h"
#include "runtime/memory.h"
#include "sleep.h"
#include "views.h"

#include <math.h>

npr_status npr_set_create(npr_context *context, const npr_set_options *given, npr_set **set)
{
    if (set) *set = NULL;
    TRY(check_context(context));
    Engine *engine = &context->engine;
    if (!set) return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the new set");
    npr_set_options options;
    TRY(npr_read_struct(message_of(engine), SET_OPTIONS, given, &options));
    if ((unsigned)options.method > NPR_METHOD_SWEEP) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.method %d is not an npr_method",
                    (int)options.method);
    }
    if (options.method == NPR_METHOD_SWEEP && is_on_device(engine)) {
        return FAIL(engine, NPR_ERROR_UNAVAILABLE,
                    "the sweep needs the C path: create the context with NPR_BACKEND_CPU");
    }
    if (!(options.cell_size >= 0 && options.cell_size < INFINITY))
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.cell_size is negative or not finite");
    if (!(options.margin >= 0 && options.margin <= 0x1p60))
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.margin is %g, not in [0, 2^60]",
                    options.margin);
    npr_set *made = npr_allocate(engine, sizeof *made);
    if (!made) return NPR_ERROR_MEMORY;
    *made =
        (npr_set){.context = context, .engine = engine, .next = context->sets, .options = options};
    *set = context->sets = made;
    return NPR_OK;
}

static bool is_using(const npr_search *search, const npr_set *set)
{
    Index *const *sets = search->state.task.sets;
    bool uses = false;
    for (int k = 0; k < 2; k++)
        uses |= sets[k] == &set->index || sets[k] == &set->bvh || sets[k] == &set->pair_bvh ||
                sets[k] == &set->edits.view;
    return search->is_uncollected && uses;
}

static void release_set(npr_set *set)
{
    Engine *engine = set->engine;
    npr_release_indexes(engine, set);
    npr_release_world(engine, set->tables);
    npr_release_edits(engine, &set->edits);
    npr_release_kept_pairs(engine, &set->kept);
    npr_buffer_release(engine, &set->unindexed.copy.numbers);
    npr_buffer_release(engine, &set->changed_copy.numbers);
    npr_release(engine, set, sizeof *set);
}

void npr_set_destroy(npr_set *set)
{
    if (!set) return;
    Engine *engine = set->engine;
    for (npr_search *search = set->context->searches; search; search = search->next) {
        if (!is_using(search, set)) continue;
        npr_settle(engine, &search->state);
        search->state.task.sets[0] = search->state.task.sets[1] = NULL;
    }
    npr_set **link = &set->context->sets;
    while (*link != set) link = &(*link)->next;
    *link = set->next;
    if (set->unindexed.copy.set) release_set(set->unindexed.copy.set);
    if (set->changed_copy.set) release_set(set->changed_copy.set);
    release_set(set);
}

npr_status npr_check_idle(npr_set *set)
{
    for (const npr_search *search = set->context->searches; search; search = search->next) {
        if (!is_using(search, set)) continue;
        return FAIL(set->engine, NPR_ERROR_BUSY,
                    "an unfinished search uses the set: wait for it, or update another set");
    }
    return NPR_OK;
}

static npr_status update(npr_set *set, const npr_shapes *given)
{
    Engine *engine = set->engine;
    TRY(npr_check_idle(set));
    if (npr_update_by_edits(set, given)) return NPR_OK;
    const bool follows = set->state == SET_BUILT && !set->edits.is_open;
    set->state = SET_FAILED;
    set->is_query_ready = false;
    set->edits.is_open = false;
    set->base = NULL;
    npr_note_update(set);
    npr_shapes shapes;
    Source source;
    TRY(npr_check_struct(message_of(engine), SHAPES, given));
    TRY(npr_read_struct(message_of(engine), SHAPES, given, &shapes));
    if (needs_ghosts(&shapes)) return npr_update_for_ghosts(set, &shapes);
    TRY(npr_resolve_shapes(engine, &shapes, &source));
    TRY(npr_admit_variant(set->context, &source));
    if (engine->is_capturing) TRY(npr_check_captured_update(set, &source));
    set->query_space = npr_space_for_queries(&shapes, &source);
    TRY(npr_index_set(set, &source, follows));
    set->state = SET_BUILT;
    npr_take_sleepers(set, &source);
    return NPR_OK;
}

npr_status npr_set_update(npr_set *set, const npr_shapes *shapes)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    set->engine->is_capturing = is_being_captured(set->engine);
    const npr_status status = update(set, shapes);
    set->engine->is_capturing = false;
    return status;
}

npr_status npr_check_set(npr_set *set)
{
    if (has_ghosts(set)) return npr_refuse_for_ghosts(set->engine);
    if (set->state == SET_BUILT) return NPR_OK;
    if (set->state == SET_FAILED)
        return FAIL(set->engine, NPR_ERROR_ARGUMENT, "the set's last update failed");
    npr_status status = update(set, &(npr_shapes){.size = sizeof(npr_shapes)});
    if (status != NPR_OK) set->state = SET_NEW;
    return status;
}

npr_status npr_ready_set(npr_set *set)
{
    TRY(npr_check_set(set));
    if (!set->edits.is_open || !set->edits.unindexed_count || set->edits.is_held) return NPR_OK;
    const Source source = npr_edited_source(&set->edits, true);
    set->is_for_queries = false;
    const npr_status status = npr_index_set(set, &source, true);
    set->edits.index_is_broken = status != NPR_OK;
    if (status == NPR_OK)
        npr_note_new_index(set);
    else
        npr_retire_skin(&set->index);
    return status;
}
