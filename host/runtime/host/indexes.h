/* A workspace as the stages of one form see it. */
#ifndef NPR_INDEXES_H
#define NPR_INDEXES_H

#include "runtime/runtime.h"
#include "grid/index_view.h"

static inline Index index_of(const Index *index)
{
    return (Index){index->arrays[ARRAY_PLAN].host,
                   {index->arrays[ARRAY_SHAPES].host, index->layout.column},
                   index->arrays[ARRAY_ITEMS].host,
                   index->arrays[ARRAY_CELLS].host,
                   array_in_use(index, ARRAY_TAGS)->host};
}

#endif
