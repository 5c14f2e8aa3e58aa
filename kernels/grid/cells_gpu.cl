/* Cell starts of a tile of sorted positions, where the end counts as one more position.
 *
 * In:  the sorted (key, row) items.
 * Out: cell_starts[key] is the first position whose key is no less, for every key up to key_count.
 *
 * A position starts all the cells after the previous position's key, up to its own. The whole
 * group fills a long run of empty cells together. */
#include "stencil.h"

#define GATHER_TILE (GROUP_SIZE * GATHER_ITEMS)
#define LONG_GAP 32

typedef struct {
    uint count;
    uint positions[GATHER_TILE];
} LongGaps;

FUNCTION Range cells_started_by(uint position, GLOBAL const uint2 *items, uint count,
                                uint key_count)
{
    return (Range){position ? items[position - 1].x + 1 : 0,
                   (position < count ? items[position].x : key_count) + 1};
}

FUNCTION void start_cells(LOCAL LongGaps *gaps, GLOBAL const uint2 *items, uint count,
                          GLOBAL Plan *plan, GLOBAL uint *cell_starts)
{
    const uint key_count = plan->key_count;
    uint begin = group_number() * GATHER_TILE;
    if (member() == 0) gaps->count = 0;
    group_wait();
    FOR_GROUP_SHARE (position, begin, min_uint(begin + GATHER_TILE, count + 1)) {
        Range keys = cells_started_by(position, items, count, key_count);
        if (keys.begin <= key_count && key_count < keys.end) plan->valid_count = position;
        if (keys.end - keys.begin > LONG_GAP) {
            gaps->positions[fetch_add(&gaps->count, 1)] = position;
        } else {
            for (uint key = keys.begin; key < keys.end; key++) cell_starts[key] = position;
        }
    }
    group_wait();
    for (uint k = 0; k < gaps->count; k++) {
        Range keys = cells_started_by(gaps->positions[k], items, count, key_count);
        FOR_GROUP_SHARE (key, keys.begin, keys.end) cell_starts[key] = gaps->positions[k];
    }
}
