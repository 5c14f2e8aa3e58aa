/* Sets: their lives, and the index of each frame. */
#include "runtime/memory.h"
#include "pipeline/method.h"
#include "objects.h"
#include "base/sized_structs.h"
#include "pipeline/index.h"

#include <math.h>
#include <string.h>

npr_status npr_set_create(npr_context *context, const npr_set_options *given, npr_set **set)
{
    if (set) *set = NULL;
    TRY(check_context(context));
    Engine *engine = &context->engine;
    if (!set) return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the new set");
    npr_set_options options;
    TRY(npr_read_struct(engine, SET_OPTIONS, given, &options));
    if ((unsigned)options.method > NPR_METHOD_SWEEP) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.method %d is not an npr_method",
                    (int)options.method);
    }
    if (options.method == NPR_METHOD_SWEEP && engine->queue) {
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
    *made = (npr_set){.context = context, .next = context->sets, .options = options};
    *set = context->sets = made;
    return NPR_OK;
}

static bool is_using(const npr_search *search, const npr_set *set)
{
    Index *const *sets = search->state.task.sets;
    return search->is_uncollected &&
           (sets[0] == &set->index || sets[1] == &set->index || sets[1] == &set->bvh);
}

void npr_set_destroy(npr_set *set)
{
    if (!set) return;
    Engine *engine = &set->context->engine;
    for (npr_search *search = set->context->searches; search; search = search->next) {
        if (!is_using(search, set)) continue;
        npr_settle(engine, &search->state);
        search->state.task.sets[0] = search->state.task.sets[1] = NULL;
    }
    npr_set **link = &set->context->sets;
    while (*link != set) link = &(*link)->next;
    *link = set->next;
    npr_release_index(engine, &set->index);
    npr_release_index(engine, &set->bvh);
    npr_release_index(engine, &set->pair_bvh);
    npr_release_edits(engine, &set->edits);
    npr_release(engine, set, sizeof *set);
}

npr_status npr_check_idle(npr_set *set)
{
    for (const npr_search *search = set->context->searches; search; search = search->next) {
        if (!is_using(search, set)) continue;
        return FAIL(&set->context->engine, NPR_ERROR_BUSY,
                    "an unfinished search uses the set: wait for it, or update another set");
    }
    return NPR_OK;
}

/* Physics may run on only some of the frames that have queries. */
static void note_use(npr_set *set)
{
    enum { PATIENCE = 8 };
    if (set->was_paired)
        set->patience = PATIENCE;
    else if (set->was_asked && set->patience)
        set->patience--;
    if (set->was_asked || set->was_paired) set->is_for_queries = set->patience == 0;
    set->was_asked = set->was_paired = false;
}

/* A set that only answers queries needs no other index than their tree. One with a margin cannot
 * fall back on a tree, so it keeps to one from its first wasteful scan on. */
static Method method_for(const npr_set *set, const Source *source)
{
    npr_method asked = set->options.method;
    const bool needs_bvh = set->is_for_queries || (set->distrust && set->options.margin > 0);
    if (asked == NPR_METHOD_AUTO && needs_bvh) asked = NPR_METHOD_TREE;
    return npr_choose_method(source, asked, set->context->engine.tuning.profile);
}

/* `follows` is true if the set's index is sound, and of the frame before. */
static npr_status build_index(npr_set *set, const Source *source, bool follows)
{
    Engine *engine = &set->context->engine;
    Index *index = &set->index;
    const Layout previous = index->layout;
    if (set->base == index) set->base = NULL;
    set->has_pair_bvh = false;
    if (set->distrust && set->options.margin == 0) set->distrust--;
    index->layout = npr_lay_out(source, &engine->tuning, &set->options, method_for(set, source));
    TRY(npr_reserve_index(engine, index));
    memset(index->stage_ms, 0, sizeof index->stage_ms);
    if (index->layout.margin > 0)
        return npr_track_set(engine, index, source, follows ? &previous : NULL);
    index->padded_generation = index->is_broken = index->lacks_rows = false;
    TRY(engine->backend->build(engine, index, source));
    if (index->layout.method == NPR_METHOD_TREE && npr_same_space(&source->space, &set->query_space))
        npr_adopt_base(set, index);
    return NPR_OK;
}

npr_status npr_set_update(npr_set *set, const npr_shapes *given)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = &set->context->engine;
    TRY(npr_check_idle(set));
    const bool follows = set->state == SET_BUILT && !set->edits.is_open;
    set->state = SET_FAILED;
    set->edits.is_open = false;
    set->base = NULL;
    note_use(set);
    npr_shapes shapes;
    Source source;
    TRY(npr_check_struct(engine, SHAPES, given));
    TRY(npr_read_struct(engine, SHAPES, given, &shapes));
    TRY(npr_resolve_shapes(engine, &shapes, &source));
    TRY(npr_admit_variant(set->context, &source));
    set->query_space = npr_space_for_queries(&shapes, &source);
    TRY(build_index(set, &source, follows));
    set->state = SET_BUILT;
    return NPR_OK;
}

npr_status npr_check_set(npr_set *set)
{
    if (set->state == SET_BUILT) return NPR_OK;
    if (set->state == SET_FAILED)
        return FAIL(&set->context->engine, NPR_ERROR_ARGUMENT, "the set's last update failed");
    npr_status status = npr_set_update(set, &(npr_shapes){.size = sizeof(npr_shapes)});
    if (status != NPR_OK) set->state = SET_NEW;
    return status;
}

npr_status npr_ready_set(npr_set *set)
{
    TRY(npr_check_set(set));
    if (!set->edits.is_open || !set->edits.index_is_stale) return NPR_OK;
    const Source source = npr_edited_source(&set->edits, true);
    set->is_for_queries = false;
    const npr_status status = build_index(set, &source, true);
    if (status == NPR_OK)
        set->edits.index_is_stale = false;
    else
        set->index.padded_generation = 0;
    return status;
}
