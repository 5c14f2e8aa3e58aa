/* The caller's shapes, checked and reduced to one strided column for each component. */
#ifndef NPR_SHAPE_SOURCE_H
#define NPR_SHAPE_SOURCE_H

#include "nearpairs.h"
#include "records.h"

/* Stages are compiled once for each combination of these bits. */
typedef uint32_t KernelVariant;

enum {
    VARIANT_3D = 1,
    VARIANT_BOXES = 2,
    VARIANT_FLOAT64 = 4,
    VARIANT_IN_SPACE = 8, /* Periodic, or with another reach. The C path tests this as it runs. */
    VARIANT_COUNT = 16
};

static inline uint32_t dims_of(KernelVariant variant)
{
    return variant & VARIANT_3D ? 3 : 2;
}

static inline bool is_boxes(KernelVariant variant)
{
    return variant & VARIANT_BOXES;
}

static inline size_t real_bytes(KernelVariant variant)
{
    return variant & VARIANT_FLOAT64 ? sizeof(double) : sizeof(float);
}

static inline uint32_t components_of(KernelVariant variant)
{
    return is_boxes(variant) ? 2 * dims_of(variant) : dims_of(variant) + 1;
}

static inline size_t shape_bytes(KernelVariant variant)
{
    return components_of(variant) * real_bytes(variant);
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

/* What only some entities have. Each is some columns of 32-bit words, which an index keeps side by
 * side in an array by row. */
typedef enum {
    ATTRIBUTE_TYPE,
    ATTRIBUTE_DISPLACEMENT,
    ATTRIBUTE_EXCLUSIONS,
    ATTRIBUTE_COUNT
} Attribute;

static inline uint32_t words_in(const Column *attribute)
{
    uint32_t words = 0;
    while (words < MAX_COMPONENTS && is_present(&attribute[words])) words++;
    return words;
}

typedef struct {
    uint32_t count;
    KernelVariant variant;
    bool on_device;
    PackedSpace space;
    Column columns[MAX_COMPONENTS];
    Column labels[LABEL_COUNT]; /* Of 32-bit words. Any may be absent. */
    Column attributes[ATTRIBUTE_COUNT][MAX_COMPONENTS];
    Column asleep;
} Source;

/* The columns that describe an entity, by number: its shape, labels and attributes. */
#define SOURCE_COLUMNS (MAX_COMPONENTS + LABEL_COUNT + ATTRIBUTE_COUNT * MAX_COMPONENTS)

static inline Column *source_column(Source *source, size_t k)
{
    if (k < MAX_COMPONENTS) return &source->columns[k];
    k -= MAX_COMPONENTS;
    if (k < LABEL_COUNT) return &source->labels[k];
    k -= LABEL_COUNT;
    return &source->attributes[k / MAX_COMPONENTS][k % MAX_COMPONENTS];
}

static inline size_t source_value_bytes(const Source *source, size_t k)
{
    return k < MAX_COMPONENTS ? real_bytes(source->variant) : sizeof(uint32_t);
}

/* Of a column on the host, in the variant's type. */
static inline double number_at(const Column *column, size_t row, KernelVariant variant)
{
    const void *number = column->first + row * column->stride;
    return variant & VARIANT_FLOAT64 ? *(const double *)number : *(const float *)number;
}

static inline void put_number(void *numbers, size_t k, double value, KernelVariant variant)
{
    const float narrow = (float)value;
    if (variant & VARIANT_FLOAT64)
        memcpy((char *)numbers + k * sizeof value, &value, sizeof value);
    else
        memcpy((char *)numbers + k * sizeof narrow, &narrow, sizeof narrow);
}

static inline bool is_given(const npr_view *view)
{
    return view->data || view->buffer;
}

static inline bool any_given(const npr_view *point)
{
    return is_given(&point[0]) || is_given(&point[1]) || is_given(&point[2]);
}

static inline bool any_elsewhere(const Column *columns, size_t count, bool on_device)
{
    for (size_t k = 0; k < count; k++) {
        if (on_device ? columns[k].first != NULL : columns[k].buffer != NULL) return true;
    }
    return false;
}

#endif
