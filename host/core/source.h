/* The caller's shapes, checked and reduced to one strided column for each component. */
#ifndef NPR_SOURCE_H
#define NPR_SOURCE_H

#include "nearpairs.h"
#include "shared/records.h"

/* Stages are compiled once for each combination of these bits. */
typedef uint32_t Form;

enum {
    FORM_3D = 1,
    FORM_BOXES = 2,
    FORM_FLOAT64 = 4,
    FORM_IN_SPACE = 8, /* Periodic, or with another reach. The C path tests this as it runs. */
    FORM_COUNT = 16
};

static inline uint32_t dims_of(Form form)
{
    return form & FORM_3D ? 3 : 2;
}

static inline bool is_boxes(Form form)
{
    return form & FORM_BOXES;
}

static inline size_t real_bytes(Form form)
{
    return form & FORM_FLOAT64 ? sizeof(double) : sizeof(float);
}

static inline uint32_t components_of(Form form)
{
    return is_boxes(form) ? 2 * dims_of(form) : dims_of(form) + 1;
}

static inline size_t shape_bytes(Form form)
{
    return components_of(form) * real_bytes(form);
}

/* Offsets and strides are in bytes. A stride of zero repeats one value. */
typedef struct {
    const char *first; /* On the host, with the offset applied. */
    void *buffer;      /* On the device. */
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
    PackedSpace space;
    Column columns[MAX_COMPONENTS];
    Column labels[LABEL_COUNT]; /* Of 32-bit words. Any may be absent. */
} Source;

struct Engine;

npr_status npr_resolve_shapes(struct Engine *engine, const npr_shapes *shapes, Source *source);

#endif
