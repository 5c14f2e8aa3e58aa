/* Gather: a group for each tile of sorted positions. It also finds the tile's cell starts.
 *
 * In:  the caller's shapes and the sorted (key, row) items.
 * Out: the canonical shapes in key order, each level's bounds, and the cell starts. */
#include "cells_gpu.cl"
#include "index_view.h"

/* True if each row of the input is one aligned vector of four, as sorted shapes are. */
FUNCTION bool is_in_quads(const Input *input)
{
    bool is_packed = COMPONENTS == 4 && (size_t)input->first[0] % sizeof(Real4) == 0;
    FOR_COMPONENTS (c) {
        is_packed &= input->first[c] == input->first[0] + c * sizeof(Real) &&
                     input->stride[c] == sizeof(Real4);
    }
    return is_packed;
}

KERNEL(gather_shapes, GRID)
{
    const uint count = frame.count;
    GLOBAL const uint2 *items = own_items;
    GLOBAL Plan *plan = own_plan;
    SHARED uint scratch[GROUP_SCRATCH];
    SHARED LongGaps gaps;
    Input input = INPUT_FROM_PARAMETERS;
    uint begin = group_number() * GATHER_TILE;

    /* The scattered reads are in flight while the cells are written. Positions past the end repeat
     * the last shape, which leaves the bounds as they are. */
    uint keys[GATHER_ITEMS];
    Shapes own[GATHER_ITEMS];
    UNROLLED for (uint k = 0; k < GATHER_ITEMS; k++)
    {
        uint2 item = items[min_uint(begin + k * GROUP_SIZE + member(), count - 1)];
        keys[k] = item.x;
        own[k] = is_in_quads(&input) ? read_sorted((Sorted){(GLOBAL Real *)input.first[0]}, item.y)
                                     : read_row(&input, item.y);
    }
    start_cells(&gaps, items, count, plan, own_cells);
    UNROLLED for (uint k = 0; k < GATHER_ITEMS; k++)
    {
        uint position = begin + k * GROUP_SIZE + member();
        FOR_COMPONENTS (c) own[k].at[c] = canonical(own[k].at[c], c);
        if (position < count) write_sorted((Sorted){own_shapes, 0}, position, &own[k]);
        own[k] = proxies_of(space_of(plan), own[k]);
    }

    uint first_key = items[min_uint(begin, count - 1)].x;
    uint last_key = items[min_uint(begin + GATHER_TILE, count) - 1].x;
    for (uint l = 0; l < plan->level_count && plan->levels[l].first_key <= last_key; l++) {
        GLOBAL Level *level = &plan->levels[l];
        if (level->first_key + level->key_mask < first_key) continue;
        Measure measure = empty_measure();
        UNROLLED for (uint k = 0; k < GATHER_ITEMS; k++)
            measure_shapes(&measure, &own[k], keys[k] - level->first_key <= level->key_mask);
        widen_bounds(scratch, level, &measure);
    }
}

KERNEL(list_rows, SET)
{
    if (worker() < count)
        ((GLOBAL uint *)to)[worker()] = rows_at(INDEX_FROM_PARAMETERS(own), worker());
}
