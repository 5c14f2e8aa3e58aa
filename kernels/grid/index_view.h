/* An index, as kernels read it. A search has two: `own`, whose entities query, and `other`, which
 * they search. Within one set, both are the same. */
#ifndef NPR_INDEX_VIEW_H
#define NPR_INDEX_VIEW_H

#include "faces.h"

typedef struct {
    GLOBAL Plan *plan;
    Sorted sorted;
#ifdef GPU_PROFILE
    GLOBAL const uint2 *items; /* Each position's key and row. */
#else
    GLOBAL const uint32_t *rows;
#endif
    GLOBAL const uint32_t *cell_starts;
    GLOBAL const Tag *tags;
    Exclusions exclusions;
    uint32_t sorts_exclusions; /* Otherwise it has them only by row. */
} IndexView;

#define INDEX_FROM_PARAMETERS(name)                                                                \
    ((IndexView){name##_plan,                                                                      \
                 {name##_shapes, name##_column},                                                   \
                 name##_items,                                                                     \
                 name##_cells,                                                                     \
                 name##_tags,                                                                      \
                 {name##_exclusions, name##_exclusion_count},                                      \
                 name##_sorts_exclusions})

FUNCTION Uints rows_at(IndexView index, uint32_t position)
{
#ifdef GPU_PROFILE
    return index.items[position].y;
#else
    return load_uints(index.rows + position);
#endif
}

/* Copies some sorted shapes to their rows, each in one piece. */
FUNCTION void unsort_share(IndexView index, Range share, GLOBAL Real *by_row)
{
    FOR_MEMBERS (position, share) {
#ifdef GPU_PROFILE
        const size_t row = index.items[position].y;
        const Shapes shape = read_sorted(index.sorted, position);
#else
        const size_t row = index.rows[position];
        const Shapes shape = splat_sorted(index.sorted, position);
        PREFETCH_FOR_WRITING(by_row + (size_t)index.rows[min_uint(position + 32, share.end - 1)] *
                                          COMPONENTS);
#endif
        FOR_COMPONENTS (c) by_row[row * COMPONENTS + (size_t)c] = LANE(shape.at[c], 0);
    }
}

FUNCTION Range positions_of(IndexView index, uint32_t level)
{
    return level_range(&index.plan->levels[level], index.cell_starts);
}

#endif
