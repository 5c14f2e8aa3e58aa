/* The caller's columns: of shapes, or of the labels that an entity has besides. */
#ifndef NPR_INPUT_COLUMNS_H
#define NPR_INPUT_COLUMNS_H

#include "../records.h"

typedef struct {
    GLOBAL const char *first[MAX_COMPONENTS];
    size_t stride[MAX_COMPONENTS]; /* In bytes. */
} Input;

FUNCTION uint32_t label_of(const Input *labels, size_t row, int label, uint32_t otherwise)
{
    GLOBAL const char *first = labels->first[label];
    return first ? *(GLOBAL const uint32_t *)(first + row * labels->stride[label]) : otherwise;
}

FUNCTION Tag tag_from(const Input *labels, size_t row)
{
    return (Tag){label_of(labels, row, LABEL_CATEGORY, UINT32_MAX),
                 label_of(labels, row, LABEL_MASK, UINT32_MAX),
                 label_of(labels, row, LABEL_GROUP, 0)};
}

/* Either array may be NULL. */
FUNCTION void copy_labels(const Input *labels, size_t row, GLOBAL Tag *tags, GLOBAL uint64_t *ids)
{
    if (tags) tags[row] = tag_from(labels, row);
    if (ids) {
        ids[row] = label_of(labels, row, LABEL_ID_LOW, 0) |
                   (uint64_t)label_of(labels, row, LABEL_ID_HIGH, 0) << 32;
    }
}

#endif
