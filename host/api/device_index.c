#include "device_index.h"

#include "capture.h"
#include "pipeline/indexing.h"

#define MAX_OFFSET (UINT64_C(1) << 62) /* So that the end of the rows cannot wrap. */

static npr_status check_backend(const npr_set *set, npr_backend backend)
{
    if (!set) return NPR_ERROR_ARGUMENT;
    if (set->engine->info.backend == backend) return NPR_OK;
    return FAIL(set->engine, NPR_ERROR_ARGUMENT, "the set is not on %s",
                backend == NPR_BACKEND_CUDA ? "CUDA" : "OpenCL");
}

/* The rule is on the options, and not on this frame's index, so that no later frame breaks it. */
npr_status npr_iterator_variant(npr_set *set, npr_backend backend, uint32_t *variant)
{
    TRY(check_backend(set, backend));
    Engine *engine = set->engine;
    if (set->options.method != NPR_METHOD_GRID || set->options.margin > 0) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "a kernel can loop over neighbours only in a set that was created with "
                    "NPR_METHOD_GRID and no margin");
    }
    if (set->state == SET_NEW)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "the set has no shapes yet: update it first");
    TRY(npr_check_set(set));
    *variant = set->index.layout.variant + (is_gpu_profile(engine) ? VARIANT_COUNT : 0);
    return NPR_OK;
}

/* Every variant reads an empty set alike, and its update need not have said what its shapes are. */
npr_status npr_index_arguments(npr_set *set, bool is_served, IndexArguments *arguments)
{
    const Index *index = &set->index;
    if (!is_served && count_of(index)) {
        return FAIL(
            set->engine, NPR_ERROR_ARGUMENT,
            "the source is for another kind of shape, dimensions, type, periods, reach or "
            "device than the set has now: ask for it again, and build the kernel from that");
    }
    if (has_displacements(index)) {
        return FAIL(set->engine, NPR_ERROR_ARGUMENT,
                    "a kernel cannot loop over the neighbours of shapes with displacements");
    }
    *arguments = (IndexArguments){.members = {INDEX_ARGUMENTS(own, index, ARRAY_SHAPES),
                                              .own_skips_invalid = set->options.skip_invalid}};
    return NPR_OK;
}

static npr_status copy_order(npr_set *set, CopyToCaller *copy, void *rows, uint64_t offset)
{
    Engine *engine = set->engine;
    TRY(npr_ready_set(set));
    const uint64_t bytes = count_of(&set->index) * WORD;
    if (bytes == 0) return NPR_OK;
    if (!rows) return FAIL(engine, NPR_ERROR_ARGUMENT, "there is no place for the rows");
    if (offset % WORD || offset > MAX_OFFSET) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "the offset of the rows is too large, or not a multiple of 4 bytes");
    }
    TRY(engine->runtime->check_buffer(engine, rows, (Extent){offset, offset + bytes, WORD}));
    const Buffer *list = NULL;
    TRY(npr_list_rows(engine, &set->index, &list));
    copy(engine, list, bytes, rows, offset);
    return engine->runtime->flush(engine);
}

npr_status npr_order_on_device(npr_set *set, npr_backend backend, CopyToCaller *copy, void *rows,
                               uint64_t offset)
{
    TRY(check_backend(set, backend));
    set->engine->is_capturing = is_being_captured(set->engine);
    const npr_status status = copy_order(set, copy, rows, offset);
    set->engine->is_capturing = false;
    return status;
}
