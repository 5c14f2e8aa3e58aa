/* The C path's stages, compiled for one form of shape and one instruction set. */
#ifndef NPR_PIPELINE_H
#define NPR_PIPELINE_H

#include "core/engine.h"

typedef struct {
    void (*build)(Workspace *work, const Source *source);
    void (*scan)(Task *task);
    void (*order)(Task *task, PairSort sort, Passes each_word);
} Pipeline;

#endif
