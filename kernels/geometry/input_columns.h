/* The caller's strided columns: of shapes, or of labels (category, mask, group and id). */
#ifndef NPR_INPUT_COLUMNS_H
#define NPR_INPUT_COLUMNS_H

#include "../records.h"

typedef struct {
    GLOBAL const char *first[MAX_COMPONENTS];
    size_t stride[MAX_COMPONENTS]; /* In bytes. */
} Input;

#define COLUMN_START(c) (in##c + columns.offsets[c])
#define INPUT_FROM_PARAMETERS                                                                      \
    {                                                                                              \
        {COLUMN_START(0), COLUMN_START(1), COLUMN_START(2),                                        \
         COLUMN_START(3), COLUMN_START(4), COLUMN_START(5)},                                       \
        {                                                                                          \
            columns.strides[0], columns.strides[1], columns.strides[2], columns.strides[3],        \
                columns.strides[4], columns.strides[5]                                             \
        }                                                                                          \
    }

FUNCTION uint32_t label_of(const Input *labels, size_t row, int label, uint32_t otherwise)
{
    GLOBAL const char *first = labels->first[label];
    return first ? *(GLOBAL const uint32_t *)(first + row * labels->stride[label]) : otherwise;
}

FUNCTION uint64_t id_from(const Input *labels, size_t row)
{
    return label_of(labels, row, LABEL_ID_LOW, 0) |
           (uint64_t)label_of(labels, row, LABEL_ID_HIGH, 0) << 32;
}

FUNCTION Tag tag_from(const Input *labels, size_t row)
{
    return (Tag){label_of(labels, row, LABEL_CATEGORY, UINT32_MAX),
                 label_of(labels, row, LABEL_MASK, UINT32_MAX),
                 label_of(labels, row, LABEL_GROUP, 0)};
}

#endif
