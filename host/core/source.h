/* The caller's shapes, checked and reduced to one strided column for each component. */
#ifndef NPR_SOURCE_H
#define NPR_SOURCE_H

#include "nearpairs.h"
#include "shared/records.h"

/* Stages are compiled once for each. */
typedef enum { SPHERES_2D, SPHERES_3D, BOXES_2D, BOXES_3D, FORM_COUNT } Form;

static inline uint32_t dims_of(Form form)
{
    return form == SPHERES_2D || form == BOXES_2D ? 2 : 3;
}

static inline bool is_boxes(Form form)
{
    return form >= BOXES_2D;
}

static inline uint32_t components_of(Form form)
{
    return is_boxes(form) ? 2 * dims_of(form) : dims_of(form) + 1;
}

/* Offsets and strides are in floats. A stride of zero repeats one value. */
typedef struct {
    const float *first; /* On the host, with the offset applied. */
    void *buffer;       /* On the device. */
    size_t offset, stride;
} Column;

static inline bool is_present(const Column *column)
{
    return column->first || column->buffer;
}

typedef struct {
    uint32_t count;
    Form form;
    bool on_device;
    Column columns[MAX_COMPONENTS];
    Column labels[LABEL_COUNT]; /* Words, not floats. Any may be absent. */
} Source;

struct Engine;

npr_status npr_resolve_shapes(struct Engine *engine, const npr_shapes *shapes, Source *source);

#endif
