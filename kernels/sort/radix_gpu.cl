/* Sort: one stable radix pass over two-word items, by reduce-then-scan, so that no group ever waits
 * for another. It orders (key, row) items, and pairs.
 *
 * A group takes a tile of items. A digit has at most GROUP_SIZE values, so each work-item looks
 * after one value. `counts` has a row for each value, with a counter for each tile and then the
 * row's total.
 */
#include "../platform/warp.cl"
#include "../sinks/sink.h"
#include "tiles_gpu.cl"

KERNEL(count_digits, SORT)
{
    GLOBAL const uint2 *items = from;
    SHARED uint histogram[GROUP_SIZE];
    const uint count = items_to_sort(counters, room);
    uint2 own[SORT_ITEMS];
    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++) own[k] =
        index_in_tile(k) < count ? items[index_in_tile(k)] : make_uint2(0, 0);
    count_tile(histogram, own, count, digit, counts);
}

/* A group turns one row of counts into the sums before each, and its total. */
KERNEL(scan_counts, SORT)
{
    const uint tiles = chunks;
    enum { EACH = 4 };
    SHARED uint scratch[PREFIX_SCRATCH];
    GLOBAL uint *row = counts + group_number() * (tiles + 1);
    uint carried = 0;
    for (uint start = 0; start < tiles; start += GROUP_SIZE * EACH) {
        uint first = start + member() * EACH;
        uint own[EACH];
        uint sum = 0;
        UNROLLED for (uint k = 0; k < EACH; k++) sum += own[k] =
            first + k < tiles ? row[first + k] : 0;
        uint total;
        uint before = carried + group_prefix(scratch, sum, &total);
        UNROLLED for (uint k = 0; k < EACH; k++)
        {
            if (first + k < tiles) row[first + k] = before;
            before += own[k];
        }
        carried += total;
    }
    if (member() == 0) row[tiles] = carried;
}

/* How many of the warp's items so far have this digit. `seen` is the warp's count of each. */
FUNCTION uint rank_in_warp(LOCAL uint *masks, LOCAL ushort *seen, uint value, uint values)
{
    uint peers = warp_peers(masks, value, values);
    uint earlier = count_bits(peers & ((1U << member() % WARP) - 1));
    uint before = seen[value];
    warp_wait();
    if (earlier == 0) seen[value] = before + count_bits(peers);
    if (!WARP_PTX && earlier == 0) masks[value] = 0;
    warp_wait();
    return before + earlier;
}

/* Sorts the tile in local memory first, so that each digit's items go out in one run. */
KERNEL(scatter_digits, SORT)
{
    SHARED uint2 tile[TILE > WARPS * GROUP_SIZE / 2 ? TILE : WARPS * GROUP_SIZE / 2];
    SHARED ushort seen[WARPS][GROUP_SIZE];
    SHARED uint scratch[PREFIX_SCRATCH];
    SHARED uint tile_to_output[GROUP_SIZE];
    uint warp = member() / WARP;
    uint start = group_number() * TILE;
    const uint count = items_to_sort(counters, room);

    /* Padding has the highest digit and comes last, so it sorts to the end of the tile. */
    uint2 own[SORT_ITEMS];
    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++)
    {
        uint index = start + (warp * SORT_ITEMS + k) * WARP + member() % WARP;
        own[k] = index < count ? ((GLOBAL const uint2 *)from)[index]
                               : make_uint2(UINT32_MAX, UINT32_MAX);
    }
    GLOBAL const uint *row = counts + min_uint(member(), digit.values - 1) * (group_count() + 1);
    uint in_earlier_tiles = row[group_number()];
    uint in_all_tiles = row[group_count()];
    LOCAL uint *masks = (LOCAL uint *)tile; /* Free until the items have their ranks. */
    UNROLLED for (uint w = 0; w < WARPS; w++)
    {
        seen[w][member()] = 0;
        if (!WARP_PTX) masks[w * GROUP_SIZE + member()] = 0;
    }
    group_wait();

    uint rank[SORT_ITEMS];
    UNROLL_ON_WARPS for (uint k = 0; k < SORT_ITEMS; k++)
    {
        rank[k] = rank_in_warp(masks + warp * GROUP_SIZE, seen[warp], digit_of(own[k], digit),
                               digit.values);
    }

    uint total;
    uint output_start = group_prefix(scratch, in_all_tiles, &total) + in_earlier_tiles;
    uint in_tile = 0;
    UNROLLED for (uint w = 0; w < WARPS; w++) in_tile += seen[w][member()];
    uint slot = group_prefix(scratch, in_tile, &total);
    tile_to_output[member()] = output_start - slot;
    UNROLLED for (uint w = 0; w < WARPS; w++)
    {
        uint in_warp = seen[w][member()];
        seen[w][member()] = slot;
        slot += in_warp;
    }
    group_wait();

    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++)
        tile[seen[warp][digit_of(own[k], digit)] + rank[k]] = own[k];
    group_wait();

    UNROLLED for (uint k = 0; k < SORT_ITEMS; k++)
    {
        uint index = k * GROUP_SIZE + member();
        uint2 item = tile[index];
        if (start + index < count)
            ((GLOBAL uint2 *)to)[tile_to_output[digit_of(item, digit)] + index] = item;
    }
}
