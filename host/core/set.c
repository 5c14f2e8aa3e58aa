/* Sets: room for a frame's arrays, and the stages that build its index. */
#include "memory.h"
#include "numbers.h"
#include "objects.h"
#include "structs.h"

#include <inttypes.h>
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
    npr_set *made = npr_allocate(engine, sizeof *made);
    if (!made) return NPR_ERROR_MEMORY;
    *made = (npr_set){.context = context, .next = context->sets, .options = options};
    *set = context->sets = made;
    return NPR_OK;
}

static void release_arrays(Engine *engine, Workspace *work)
{
    for (int k = 0; k < ARRAY_COUNT; k++) npr_buffer_release(engine, &work->arrays[k]);
}

void npr_set_destroy(npr_set *set)
{
    if (!set) return;
    npr_set **link = &set->context->sets;
    while (*link != set) link = &(*link)->next;
    *link = set->next;
    release_arrays(&set->context->engine, &set->work);
    npr_release(&set->context->engine, set, sizeof *set);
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

/* A set that has grown once will grow again, so it gets an eighth more where memory is plentiful.
 */
static npr_status reserve_arrays(Engine *engine, Workspace *work)
{
    const uint64_t *bytes = work->layout.bytes;
    uint64_t needed = 0;
    uint64_t held = 0;
    bool fits = true;
    for (int k = 0; k < ARRAY_COUNT; k++) {
        needed += bytes[k];
        held += work->arrays[k].bytes;
        fits &= bytes[k] <= work->arrays[k].bytes;
    }
    if (fits) return NPR_OK;
    uint64_t room = npr_memory_left(engine) + held;
    TRY(check_room(engine, &work->layout, needed, room));

    bool plentiful = needed + held <= room / 4;
    if (!plentiful) release_arrays(engine, work);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        Buffer *array = &work->arrays[k];
        if (bytes[k] <= array->bytes) continue;
        uint64_t roomy = bytes[k] + (array->bytes ? bytes[k] / 8 : 0);
        TRY(npr_buffer_resize(engine, array, smaller(roomy, npr_largest_buffer(engine)),
                              k == ARRAY_STAGING ? MEMORY_STAGING : MEMORY_WORKING));
    }
    return NPR_OK;
}

npr_status npr_set_update(npr_set *set, const npr_shapes *given)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = &set->context->engine;
    set->update_failed = true;
    npr_shapes shapes;
    Source source;
    TRY(npr_check_struct(engine, SHAPES, given));
    TRY(npr_read_struct(engine, SHAPES, given, &shapes));
    TRY(npr_resolve_shapes(engine, &shapes, &source));

    set->work.layout = npr_lay_out(&source, &engine->tuning, set->options.method);
    TRY(reserve_arrays(engine, &set->work));
    memset(set->work.stage_ms, 0, sizeof set->work.stage_ms);
    if (source.count) TRY(engine->backend->build(engine, &set->work, &source));
    set->update_failed = false;
    return NPR_OK;
}

npr_status npr_check_updated(npr_set *set)
{
    if (!set->update_failed) return NPR_OK;
    return FAIL(&set->context->engine, NPR_ERROR_ARGUMENT, "the set's last update failed");
}

npr_status npr_set_order(npr_set *set, uint32_t *rows)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    Engine *engine = &set->context->engine;
    TRY(npr_check_updated(set));
    if (set->work.layout.frame.count == 0) return NPR_OK;
    if (!rows) return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the rows");
    return engine->backend->read_rows(engine, &set->work, rows);
}
