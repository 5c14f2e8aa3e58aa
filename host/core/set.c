/* Sets: room for a frame's arrays, and the stages that build its index. */
#include "memory.h"
#include "numbers.h"
#include "objects.h"
#include "structs.h"

#include <inttypes.h>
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
    if ((unsigned)options.method > NPR_METHOD_BRUTE) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "options.method %d is not an npr_method",
                    (int)options.method);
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

static void release_arrays(Engine *engine, Workspace *work)
{
    for (int k = 0; k < ARRAY_COUNT; k++) npr_buffer_release(engine, &work->arrays[k]);
    engine->backend->drain(engine);
}

static bool is_using(const npr_search *search, const npr_set *set)
{
    Workspace *const *sets = search->delivery.task.sets;
    return search->is_uncollected && (sets[0] == &set->work || sets[1] == &set->work);
}

void npr_set_destroy(npr_set *set)
{
    if (!set) return;
    Engine *engine = &set->context->engine;
    for (npr_search *search = set->context->searches; search; search = search->next) {
        if (!is_using(search, set)) continue;
        npr_settle(engine, &search->delivery);
        search->delivery.task.sets[0] = search->delivery.task.sets[1] = NULL;
    }
    npr_set **link = &set->context->sets;
    while (*link != set) link = &(*link)->next;
    *link = set->next;
    engine->backend->forget(engine, &set->work.fence);
    release_arrays(engine, &set->work);
    npr_release(engine, set, sizeof *set);
}

static npr_status check_room(Engine *engine, const Layout *layout, uint64_t needed, uint64_t room)
{
    uint64_t largest = npr_largest_buffer(engine);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        if (layout->bytes[k] > largest) {
            return FAIL(engine, NPR_ERROR_MEMORY,
                        "%" PRIu32 " entities need a buffer of %" PRIu64
                        " bytes, and the device's largest is %" PRIu64,
                        layout->frame.count, layout->bytes[k], largest);
        }
    }
    if (needed <= room) return NPR_OK;
    return FAIL(engine, NPR_ERROR_MEMORY,
                "%" PRIu32 " entities need %" PRIu64 " bytes, and %s leaves %" PRIu64,
                layout->frame.count, needed, npr_memory_bound(engine), room);
}

static MemoryKind kind_of(Array array)
{
    return array == ARRAY_STAGING ? MEMORY_STAGING : MEMORY_WORKING;
}

/* A set that has grown once will grow again, so it gets an eighth more if memory is plentiful. */
static npr_status reserve_arrays(Engine *engine, Workspace *work)
{
    const uint64_t *bytes = work->layout.bytes;
    Bytes needed = {{0}};
    Bytes held = {{0}};
    bool fits = true;
    for (Array k = 0; k < ARRAY_COUNT; k++) {
        needed.of[kind_of(k)] += bytes[k];
        held.of[kind_of(k)] += work->arrays[k].bytes;
        fits &= bytes[k] <= work->arrays[k].bytes;
    }
    if (fits) return NPR_OK;
    uint64_t room = npr_memory_left(engine, held, needed.of[MEMORY_STAGING]);
    TRY(check_room(engine, &work->layout, needed.of[MEMORY_WORKING], room));

    bool plentiful = total_of(needed) + total_of(held) <= room / 4;
    if (!plentiful && total_of(held)) release_arrays(engine, work);
    for (Array k = 0; k < ARRAY_COUNT; k++) {
        Buffer *array = &work->arrays[k];
        if (bytes[k] <= array->bytes) continue;
        uint64_t roomy = bytes[k] + (array->bytes ? bytes[k] / 8 : 0);
        TRY(npr_buffer_resize(engine, array, smaller(roomy, npr_largest_buffer(engine)),
                              kind_of(k)));
        /* The host may write to pinned memory only once the queue has mapped it. */
        if (k == ARRAY_STAGING) TRY(engine->backend->mark(engine, &work->fence));
    }
    return NPR_OK;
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

npr_status npr_set_update(npr_set *set, const npr_shapes *given)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = &set->context->engine;
    TRY(npr_check_idle(set));
    const Layout previous = set->work.layout;
    const bool was_built = set->state == SET_BUILT;
    set->state = SET_FAILED;
    npr_shapes shapes;
    Source source;
    TRY(npr_check_struct(engine, SHAPES, given));
    TRY(npr_read_struct(engine, SHAPES, given, &shapes));
    TRY(npr_resolve_shapes(engine, &shapes, &source));
    TRY(npr_admit_form(set->context, &source));

    set->work.layout = npr_lay_out(&source, &engine->tuning, &set->options);
    TRY(reserve_arrays(engine, &set->work));
    memset(set->work.stage_ms, 0, sizeof set->work.stage_ms);
    if (set->work.layout.margin > 0) {
        TRY(npr_track_set(engine, &set->work, &source, was_built ? &previous : NULL));
    } else {
        set->work.padded_edition = set->work.is_broken = set->work.lacks_rows = false;
        TRY(engine->backend->build(engine, &set->work, &source));
    }
    set->state = SET_BUILT;
    return NPR_OK;
}

npr_status npr_ready_set(npr_set *set)
{
    if (set->state == SET_BUILT) return NPR_OK;
    if (set->state == SET_FAILED)
        return FAIL(&set->context->engine, NPR_ERROR_ARGUMENT, "the set's last update failed");
    npr_status status = npr_set_update(set, &(npr_shapes){.size = sizeof(npr_shapes)});
    if (status != NPR_OK) set->state = SET_NEW;
    return status;
}
