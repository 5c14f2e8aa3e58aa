/* The C path's stages, compiled for one form of shape. */
#ifndef NPR_PIPELINE_H
#define NPR_PIPELINE_H

#include "core/engine.h"
#include "shared/input.h"

/* These are compiled for each instruction set too. */
typedef struct {
    void (*build)(Workspace *work, const Column *columns);
    void (*scan)(Task *task);
    void (*unsort)(const Workspace *work, const Buffer *to);
} Pipeline;

typedef struct {
    void (*track)(Workspace *work, const Source *source, bool compare);
    void (*pad)(Workspace *work);
    void (*sift)(Task *task, const Buffer *candidates, const Buffer *scanned);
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
