/* The C path's stages, compiled for one form of shape. */
#ifndef NPR_PIPELINE_H
#define NPR_PIPELINE_H

#include "runtime/runtime.h"
#include "geometry/input_columns.h"

/* These two are compiled for each instruction set too. */
typedef struct {
    void (*build)(Index *index, const Column *columns);
    void (*scan)(Task *task);
    void (*unsort)(const Index *index, Array from, const Buffer *to);
    void (*follow)(Index *index, const Column *columns);
    void (*sift)(Task *task, Kept kept);
} Pipeline;

typedef struct {
    void (*build)(Index *index, const Column *columns, const Tuning *tuning);
    void (*walk)(Task *task);
    void (*measure)(Task *task, const Details *details);
    uint64_t (*ask)(const ForestView *view, QuerySpec spec, const void *record, npr_hit *hits,
                    uint64_t capacity);
    void (*admit)(Plan *plan, const void *shape, uint32_t row);
} BvhStages;

/* These are not. */
typedef struct {
    void (*copy)(Index *index, const Column *columns);
    void (*compare_labels)(Index *index, const Column *columns);
    void (*pad)(Index *index);
    void (*begin_sift)(Task *task, Kept kept);
    void (*describe)(Task *task, const Details *details);
} RowStages;

static inline Input input_of(const Column *columns, int count)
{
    Input input = {{NULL}, {0}};
    for (int c = 0; c < count; c++) {
        input.first[c] = columns[c].first;
        input.stride[c] = columns[c].stride;
    }
    return input;
}

#endif
