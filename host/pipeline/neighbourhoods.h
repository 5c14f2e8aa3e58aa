/* Searches in which each entity finds all its neighbours by itself: see kernels/neighbourhoods.
 * Counts, histograms, the nearest and callbacks need that. */
#ifndef NPR_NEIGHBOURHOODS_H
#define NPR_NEIGHBOURHOODS_H

#include "search_state.h"

static inline bool needs_neighbourhoods(const npr_request *request)
{
    return request->reduction || request->max_neighbours ||
           request->output == NPR_OUTPUT_NEIGHBOURS;
}

/* Gives a task that needs them indexes that suit: two grids, or a BVH for the second set. Indexes
 * with skins are replaced by BVHs of the shapes themselves. */
npr_status npr_index_for_neighbourhoods(Task *task, npr_set *first, npr_set *second);

/* The stage that does it all, from the indexes to the outputs. */
npr_status npr_visit_neighbourhoods(Engine *engine, SearchState *state);

#endif
