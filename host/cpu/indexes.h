/* A workspace as the stages of one form see it. */
#ifndef NPR_INDEXES_H
#define NPR_INDEXES_H

#include "core/engine.h"
#include "shared/index.h"

static inline Index index_of(const Workspace *work)
{
    return (Index){work->arrays[ARRAY_PLAN].host,
                   {work->arrays[ARRAY_SHAPES].host, work->layout.column},
                   work->arrays[ARRAY_ITEMS].host,
                   work->arrays[ARRAY_CELLS].host,
                   array_in_use(work, ARRAY_TAGS)->host};
}

#endif
