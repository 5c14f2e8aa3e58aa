#include "views.h"

#include "base/lattice.h"
#include "base/numbers.h"
#include "runtime/runtime.h"

#include <inttypes.h>

/* With these bounds, the address of the last value cannot wrap in 64 bits. */
#define MAX_STRIDE (UINT64_C(1) << 32)
#define MAX_OFFSET (UINT64_C(1) << 62)

npr_status npr_resolve_view(Engine *engine, const char *name, const npr_view *view, uint32_t width,
                            size_t size, Column *columns)
{
    if (!is_given(view)) return FAIL(engine, NPR_ERROR_ARGUMENT, "%s has no data", name);
    if (view->data && view->buffer) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "%s has both data and a buffer", name);
    }
    if (((uintptr_t)view->data | view->stride | view->offset) % size) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "%s: the address, stride and offset must be multiples of %zu bytes", name,
                    size);
    }
    if (view->stride > MAX_STRIDE || view->offset > MAX_OFFSET) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "%s: the stride or offset is too large, or negative", name);
    }
    if (view->stride && view->stride < width * size) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "%s: a stride of %zu bytes is less than a value's %zu", name, view->stride,
                    width * size);
    }
    for (uint32_t k = 0; k < width; k++) {
        size_t offset = view->offset + k * size;
        columns[k] = (Column){.first = view->data ? (const char *)view->data + offset : NULL,
                              .buffer = view->buffer,
                              .offset = offset,
                              .stride = view->stride ? view->stride : width * size};
    }
    return NPR_OK;
}

npr_status npr_resolve_point(Engine *engine, const char *name, const npr_view *views,
                             KernelVariant variant, Column *columns)
{
    const uint32_t dims = dims_of(variant);
    bool separate = is_given(&views[1]) || (dims == 3 && is_given(&views[2]));
    if (!separate) return npr_resolve_view(engine, name, views, dims, real_bytes(variant), columns);
    for (uint32_t axis = 0; axis < dims; axis++) {
        if (!is_given(&views[axis])) {
            return FAIL(engine, NPR_ERROR_ARGUMENT,
                        "%s[%" PRIu32
                        "] has no data: give the first view alone, or one for each axis",
                        name, axis);
        }
        TRY(npr_resolve_view(engine, name, &views[axis], 1, real_bytes(variant), &columns[axis]));
    }
    return NPR_OK;
}

static npr_status resolve_columns(Engine *engine, const npr_shapes *shapes, Source *source)
{
    uint32_t dims = dims_of(source->variant);
    if (is_boxes(source->variant)) {
        TRY(npr_resolve_point(engine, "shapes.min", shapes->min, source->variant, source->columns));
        return npr_resolve_point(engine, "shapes.max", shapes->max, source->variant,
                                 source->columns + dims);
    }
    TRY(npr_resolve_point(engine, "shapes.centres", shapes->centres, source->variant,
                          source->columns));
    if (is_given(&shapes->types))
        return npr_resolve_view(engine, "shapes.types", &shapes->types, 1, sizeof(uint32_t),
                                source->attributes[ATTRIBUTE_TYPE]);
    TRY(npr_resolve_view(engine, "shapes.radii", &shapes->radii, 1, real_bytes(source->variant),
                         source->columns + dims));
    if (shapes->one_radius) source->columns[dims].stride = 0;
    return NPR_OK;
}

static npr_status resolve_labels(Engine *engine, const npr_shapes *shapes, Column *labels)
{
    const struct {
        const char *name;
        const npr_view *view;
        uint32_t words;
    } views[] = {[LABEL_CATEGORY] = {"shapes.categories", &shapes->categories, 1},
                 [LABEL_MASK] = {"shapes.masks", &shapes->masks, 1},
                 [LABEL_GROUP] = {"shapes.groups", &shapes->groups, 1},
                 [LABEL_ID_LOW] = {"shapes.ids", &shapes->ids, 2}};
    for (size_t k = 0; k < LENGTH(views); k++) {
        if (is_given(views[k].view))
            TRY(npr_resolve_view(engine, views[k].name, views[k].view, views[k].words,
                                 sizeof(uint32_t), &labels[k]));
    }
    return NPR_OK;
}

_Static_assert(MAX_EXCLUSIONS == NPR_MAX_EXCLUSIONS, "kernels take as many keys as the API");

static npr_status resolve_exclusions(Engine *engine, const npr_shapes *shapes, Column *keys)
{
    if (!is_given(&shapes->exclusions) && !shapes->exclusion_count) return NPR_OK;
    if (shapes->exclusion_count < 1 || shapes->exclusion_count > NPR_MAX_EXCLUSIONS) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "shapes.exclusion_count is %" PRIu32
                    ", and exclusions need from 1 to %d keys for each entity",
                    shapes->exclusion_count, NPR_MAX_EXCLUSIONS);
    }
    return npr_resolve_view(engine, "shapes.exclusions", &shapes->exclusions,
                            shapes->exclusion_count, sizeof(uint32_t), keys);
}

static npr_status resolve_displacements(Engine *engine, const npr_shapes *shapes, Source *source)
{
    if (!any_given(shapes->displacements)) return NPR_OK;
    if (npr_is_periodic(&source->space))
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "shapes.displacements do not go with a periodic world");
    Column axes[3];
    TRY(npr_resolve_point(engine, "shapes.displacements", shapes->displacements, source->variant,
                          axes));
    const size_t words = real_bytes(source->variant) / sizeof(uint32_t);
    for (size_t k = 0; k < dims_of(source->variant) * words; k++) {
        Column *word = &source->attributes[ATTRIBUTE_DISPLACEMENT][k];
        *word = axes[k / words];
        word->offset += k % words * sizeof(uint32_t);
        if (word->first) word->first += k % words * sizeof(uint32_t);
    }
    return NPR_OK;
}

static npr_status check_location(Engine *engine, Source *source)
{
    source->on_device = source->columns[0].buffer != NULL;
    bool is_mixed = any_elsewhere(source->columns, MAX_COMPONENTS, source->on_device) ||
                    any_elsewhere(source->labels, LABEL_COUNT, source->on_device) ||
                    any_elsewhere(&source->asleep, 1, source->on_device);
    for (int k = 0; k < ATTRIBUTE_COUNT; k++)
        is_mixed |= any_elsewhere(source->attributes[k], MAX_COMPONENTS, source->on_device);
    if (is_mixed) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "shapes: some views are on the host and some on the device");
    }
    if (source->on_device && !is_on_device(engine)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "shapes: the C path cannot read a device's buffer");
    }
    return NPR_OK;
}

npr_status npr_resolve_shapes(Engine *engine, const npr_shapes *shapes, Source *source)
{
    if (shapes->dims == 1 || shapes->dims > 3) {
        return FAIL(engine, NPR_ERROR_ARGUMENT, "shapes.dims is %" PRIu32 ", not 2 or 3",
                    shapes->dims);
    }
    if (shapes->count > NPR_MAX_ENTITIES) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "shapes.count is %" PRIu64 ", and a set holds at most %" PRIu64, shapes->count,
                    NPR_MAX_ENTITIES);
    }
    bool boxes = any_given(shapes->min) || any_given(shapes->max);
    if (boxes && (any_given(shapes->centres) || is_given(&shapes->radii) || shapes->one_radius)) {
        return FAIL(engine, NPR_ERROR_ARGUMENT,
                    "shapes: give centres and radii, or min and max, but not both");
    }
    if ((unsigned)shapes->type > NPR_FLOAT64)
        return FAIL(engine, NPR_ERROR_ARGUMENT, "shapes.type %d is not an npr_type",
                    (int)shapes->type);
    *source =
        (Source){.count = (uint32_t)shapes->count,
                 .variant = (shapes->dims == 2 ? 0 : VARIANT_3D) | (boxes ? VARIANT_BOXES : 0) |
                            (shapes->type == NPR_FLOAT64 ? VARIANT_FLOAT64 : 0)};
    TRY(npr_resolve_space(message_of(engine), shapes, source));
    if (source->count == 0) return NPR_OK;
    TRY(resolve_columns(engine, shapes, source));
    TRY(resolve_labels(engine, shapes, source->labels));
    TRY(resolve_exclusions(engine, shapes, source->attributes[ATTRIBUTE_EXCLUSIONS]));
    TRY(resolve_displacements(engine, shapes, source));
    if (is_given(&shapes->asleep))
        TRY(npr_resolve_view(engine, "shapes.asleep", &shapes->asleep, 1, sizeof(uint32_t),
                             &source->asleep));
    return check_location(engine, source);
}
