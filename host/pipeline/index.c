#include "index.h"

#include "base/numbers.h"
#include "runtime/memory.h"

#include <inttypes.h>

static void release_arrays(Engine *engine, Index *index)
{
    for (int k = 0; k < ARRAY_COUNT; k++) npr_buffer_release(engine, &index->arrays[k]);
    engine->runtime->drain(engine);
}

void npr_release_index(Engine *engine, Index *index)
{
    engine->runtime->release_event(engine, &index->event);
    release_arrays(engine, index);
}

bool npr_index_fits(const Index *index, const Layout *layout)
{
    bool fits = true;
    for (Array k = 0; k < ARRAY_COUNT; k++) fits &= layout->bytes[k] <= index->arrays[k].bytes;
    return fits;
}

static npr_status check_room(Engine *engine, const Layout *layout, uint64_t needed, uint64_t room)
{
    uint64_t largest = npr_largest_buffer(engine);
    for (int k = 0; k < ARRAY_COUNT; k++) {
        if (layout->bytes[k] > largest) {
            return FAIL(engine, NPR_ERROR_MEMORY,
                        "%" PRIu32 " entities need a buffer of %" PRIu64
                        " bytes, and the device's largest is %" PRIu64,
                        layout->count, layout->bytes[k], largest);
        }
    }
    if (needed <= room) return NPR_OK;
    return FAIL(engine, NPR_ERROR_MEMORY,
                "%" PRIu32 " entities need %" PRIu64 " bytes, and %s leaves %" PRIu64,
                layout->count, needed, npr_memory_bound(engine), room);
}

static MemoryKind kind_of(Array array)
{
    return array == ARRAY_STAGING ? MEMORY_STAGING : MEMORY_WORKING;
}

/* A set that has grown once will grow again, so it gets an eighth more if memory is plentiful. */
npr_status npr_reserve_index(Engine *engine, Index *index)
{
    if (npr_index_fits(index, &index->layout)) return NPR_OK;
    TRY(refuse_in_capture(engine, "allocate"));
    const uint64_t *bytes = index->layout.bytes;
    Bytes needed = {{0}};
    Bytes held = {{0}};
    for (Array k = 0; k < ARRAY_COUNT; k++) {
        needed.of[kind_of(k)] += bytes[k];
        held.of[kind_of(k)] += index->arrays[k].bytes;
    }
    uint64_t room = npr_memory_left(engine, held, needed.of[MEMORY_STAGING]);
    TRY(check_room(engine, &index->layout, needed.of[MEMORY_WORKING], room));

    bool plentiful = total_of(needed) + total_of(held) <= room / 4;
    if (!plentiful && total_of(held)) release_arrays(engine, index);
    for (Array k = 0; k < ARRAY_COUNT; k++) {
        Buffer *array = &index->arrays[k];
        if (bytes[k] <= array->bytes) continue;
        uint64_t roomy = bytes[k] + (array->bytes ? bytes[k] / 8 : 0);
        TRY(npr_buffer_resize(engine, array, smaller(roomy, npr_largest_buffer(engine)),
                              kind_of(k)));
        /* The host may write to pinned memory only once the queue has mapped it. */
        if (k == ARRAY_STAGING) TRY(engine->runtime->record(engine, &index->event));
    }
    return NPR_OK;
}

void npr_report_index(const Index *index, npr_result *result)
{
    for (int k = 0; k < ARRAY_COUNT; k++) {
        bool is_copy = k == ARRAY_INPUT || k == ARRAY_STAGING;
        *(is_copy ? &result->staging_bytes : &result->set_bytes) += index->arrays[k].bytes;
    }
}

uint64_t npr_workload_of(const Layout *layout)
{
    return bit_width(layout->count) << 8 | layout->variant << 4 | layout->method;
}

void npr_restart_index_times(Engine *engine, Index *index)
{
    npr_restart_times(engine, &index->times, npr_workload_of(&index->layout));
}
