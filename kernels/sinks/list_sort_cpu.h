/* A CPU's sort of neighbour lists, one at a time, while each is in cache. A short list goes through
 * a bitonic network in registers, which has no branch. A long one is first split into short ones.
 */
#ifndef NPR_LIST_SORT_CPU_H
#define NPR_LIST_SORT_CPU_H

#include "../platform/group.h"
#include "../platform/lanes.h"
#include "sink.h"

#define NETWORK_VECTORS (LANES == 16 ? 4 : 8)
#define SHORT_LIST (NETWORK_VECTORS * LANES)

/* Where sorted entries go: to lists, or to pairs that have the list's row as their i. */
typedef struct {
    GLOBAL uint32_t *next;
    GLOBAL const uint32_t *end; /* Of this worker's part. Whole vectors may be written before it. */
    uint32_t words;             /* For each entry. */
    uint32_t row;
} SortedEntries;

/* Compares each entry with the one `step` away, in blocks of `size` that rise and fall in turn. */
FUNCTION void exchange(Uints *vectors, int count, int size, int step)
{
    UNROLLED for (int k = 0; k < count; k++)
    {
        const int partner = k ^ step / LANES;
        if (partner < k) continue;
        const Uints others = step < LANES ? swapped(vectors[k], step) : vectors[partner];
        const Uints low = lesser_uint(vectors[k], others);
        const Uints high = greater_uint(vectors[k], others);
        Mask takes_low = 0;
        UNROLLED for (int lane = 0; lane < LANES; lane++) takes_low |=
            (Mask)(!((k * LANES + lane) & size) == !((k * LANES + lane) & step)) << lane;
        vectors[partner] = choose(takes_low, high, low);
        vectors[k] = choose(takes_low, low, high);
    }
}

/* Reads and writes `count` whole vectors, which is a power of two. */
FUNCTION void sort_vectors(const Uints *padded, int count, uint32_t *sorted)
{
    Uints vectors[NETWORK_VECTORS];
    UNROLLED for (int k = 0; k < count; k++) vectors[k] = padded[k];
    UNROLLED for (int size_bits = 1; size_bits <= 6; size_bits++)
    {
        UNROLLED for (int step_bits = 5; step_bits >= 0; step_bits--)
        {
            if (step_bits < size_bits && 1 << size_bits <= count * LANES)
                exchange(vectors, count, 1 << size_bits, 1 << step_bits);
        }
    }
    UNROLLED for (int k = 0; k < count; k++) PRIVATE_LANES(sorted + k * LANES) = vectors[k];
}

FUNCTION void put_sorted(SortedEntries to, const uint32_t *sorted, size_t count)
{
    for (size_t k = 0; to.words == 1 && k < count; k++) to.next[k] = sorted[k];
    for (size_t k = 0; to.words == 2 && k < count; k++) {
        to.next[2 * k] = to.row;
        to.next[2 * k + 1] = sorted[k];
    }
}

FUNCTION void sort_by_network(SortedEntries to, GLOBAL const uint32_t *entries, uint32_t length,
                              int count)
{
    Uints padded[NETWORK_VECTORS];
    uint32_t sorted[SHORT_LIST];
    UNROLLED for (int k = 0; k < count; k++)
    {
        const Mask lanes = first_lanes(length - min_uint(length, (uint32_t)k * LANES));
        padded[k] = choose(lanes, load_uints(entries + k * LANES), splat_uint(UINT32_MAX));
    }
    sort_vectors(padded, count, sorted);
    put_sorted(to, sorted, (size_t)count * LANES);
}

/* For a worker's last lists, past which nothing may be touched. */
OUTLINED void sort_by_ranks(SortedEntries to, GLOBAL const uint32_t *entries, uint32_t length)
{
    uint32_t sorted[SHORT_LIST] = {0};
    for (uint32_t k = 0; k < length; k++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < length; other++) rank += entries[other] < entries[k];
        sorted[rank] = entries[k];
    }
    put_sorted(to, sorted, length);
}

FUNCTION void sort_short_list(SortedEntries to, GLOBAL const uint32_t *entries, uint32_t length)
{
    if (to.end - to.next < (ptrdiff_t)to.words * SHORT_LIST)
        sort_by_ranks(to, entries, length);
    else if (length <= LANES)
        sort_by_network(to, entries, length, 1);
    else if (length <= 2 * LANES)
        sort_by_network(to, entries, length, 2);
    else if (length <= 4 * LANES || NETWORK_VECTORS == 4)
        sort_by_network(to, entries, length, 4);
    else
        sort_by_network(to, entries, length, NETWORK_VECTORS);
}

/* Moves the entries in the lower half of their range of values to the front, and returns how many
 * they are. No two entries are equal, so both parts have some. */
OUTLINED uint32_t split_list(GLOBAL uint32_t *entries, uint32_t length)
{
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (uint32_t k = 0; k < length; k++) {
        least = min_uint(least, entries[k]);
        most = max_uint(most, entries[k]);
    }
    const uint32_t middle = least + (most - least) / 2;
    uint32_t lower = 0;
    for (uint32_t k = 0; k < length; k++) {
        const uint32_t entry = entries[k];
        entries[k] = entries[lower];
        entries[lower] = entry;
        lower += entry <= middle;
    }
    return lower;
}

/* `ends` has the slot in `entries` after each list, and the first begins at `layout.first_slot`.
 * The entries of long lists are left in another order. */
FUNCTION void sort_each_list(ListLayout layout, GLOBAL const uint32_t *ends,
                             GLOBAL uint32_t *entries, GLOBAL uint32_t *out, uint32_t words)
{
    const Range share = own_share(layout.row_count);
    if (share.begin >= share.end) return;
    uint32_t slot = share.begin ? ends[share.begin - 1] : layout.first_slot;
    SortedEntries to = {out + (size_t)words * (slot - layout.first_slot),
                        out + (size_t)words * (ends[share.end - 1] - layout.first_slot), words, 0};
    uint32_t part_ends[33]; /* Each split halves a range of 32-bit values. */
    for (uint32_t list = share.begin; list < share.end; list++) {
        to.row = layout.first_row + list;
        part_ends[0] = ends[list];
        for (uint32_t parts = 1; parts;) {
            const uint32_t length = part_ends[parts - 1] - slot;
            if (length > SHORT_LIST) {
                part_ends[parts++] = slot + split_list(entries + slot, length);
                continue;
            }
            sort_short_list(to, entries + slot, length);
            to.next += (size_t)words * length;
            slot = part_ends[--parts];
        }
    }
}

#endif
