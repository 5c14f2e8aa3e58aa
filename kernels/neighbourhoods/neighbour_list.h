/* One entity's list of neighbours. They collect in private memory, and are put in order and written
 * out while they are in cache. */
#ifndef NPR_NEIGHBOUR_LIST_H
#define NPR_NEIGHBOUR_LIST_H

#include "../platform/exact.h"
#include "list_heap.h"

#ifdef GPU_PROFILE
#define FOUND_ROOM 32
#else
#define FOUND_ROOM 256
#endif

/* The neighbours that are not yet in the list. */
typedef struct {
    uint32_t count;
    uint32_t rows[FOUND_ROOM + 3 * LANES];
    Real squares[FOUND_ROOM + 3 * LANES]; /* Of their distances. */
    uint32_t shifts[DIMS][FOUND_ROOM + 3 * LANES];
} Found;

#define PRIVATE_REALS(address) (*(UnalignedReals *)(address))

/* As pack. */
FUNCTION void pack_reals(Real *to, Mask mask, Reals values)
{
#if LANES > 1 && !FLOAT64
    uint32_t bits[LANES];
    pack(bits, mask, as_bits(values));
    PRIVATE_REALS(to) = as_reals(PRIVATE_LANES(bits));
#elif LANES > 1
    UNROLLED for (int k = 0; k < 2; k++)
    {
        const Mask in_half = mask >> k * LANES / 2 & ((1U << LANES / 2) - 1);
        Mask words = (in_half | in_half << 4) & 0x0F0F; /* Each bit becomes two. */
        words = (words | words << 2) & 0x3333;
        words = (words | words << 1) & 0x5555;
        uint32_t bits[LANES + 1];
        pack(bits, 3 * words, (Uints)half_of(values, k));
        *(UnalignedHalf *)to = (Half)PRIVATE_LANES(bits);
        to += count_bits(in_half);
    }
#else
    for (; mask; mask &= mask - 1) *to++ = LANE(values, lowest_bit(mask));
#endif
}

/* Below the least reach, a sum of squares would depend on whether subnormals are flushed, so it
 * counts as zero. With `roots`, the squares then become distances. */
FUNCTION void settle_squares(Found *found, bool roots)
{
    PRIVATE_REALS(found->squares + found->count) = splat(0);
    for (uint32_t k = 0; k < found->count; k += LANES) {
        Reals squares = PRIVATE_REALS(found->squares + k);
        const Mask counted = at_most(splat(4 * MIN_RADIUS * MIN_RADIUS), squares);
        squares = choose_reals(counted, squares, splat(0));
        PRIVATE_REALS(found->squares + k) = roots ? exact_roots(squares, counted) : squares;
    }
}

FUNCTION Entry found_entry(const Found *found, uint32_t k, const List *list)
{
    Entry entry = {found->rows[k], list->distances ? found->squares[k] : 0, {0, 0, 0}};
    FOR_AXES (axis) entry.shift[axis] = list->shifts ? (int32_t)found->shifts[axis][k] : 0;
    return entry;
}

/* Whole vectors are copied, of which the last overlaps the one before, so none passes the end. */
FUNCTION void append_found(List *list, const Found *found)
{
    const bool by_vectors = LANES > 1 && !list->shifts && found->count >= LANES;
    for (uint32_t k = 0; by_vectors && k < found->count; k += LANES) {
        const uint32_t first = min_uint(k, found->count - LANES);
        store_uints(list->rows + list->count + first, PRIVATE_LANES(found->rows + first));
        if (list->distances)
            store_reals(list->distances + list->count + first,
                        PRIVATE_REALS(found->squares + first));
    }
    for (uint32_t k = 0; !by_vectors && k < found->count; k++)
        put_entry(list, list->count + k, found_entry(found, k, list));
    list->count += found->count;
}

/* Adds 1 in each lane where a < b. Both are below 2^31. */
FUNCTION Uints count_less(Uints counts, uint32_t a, Uints b)
{
#if LANES == 1
    return counts + (a < b);
#else
    return counts - (Uints)((Ints)splat_uint(a) < (Ints)b);
#endif
}

/* A sort by ranks: each entry counts those that come before it. On short lists, that is faster than
 * any sort that has to branch. */
FUNCTION void rank_keys(const uint32_t *keys, uint32_t count, uint32_t *ranks)
{
    for (uint32_t first = 0; first < count; first += 2 * LANES) {
        const Uints low = PRIVATE_LANES(keys + first);
        const Uints high = PRIVATE_LANES(keys + first + LANES);
        Uints below_low = splat_uint(0);
        Uints below_high = splat_uint(0);
        for (uint32_t k = 0; k < count; k++) {
            below_low = count_less(below_low, keys[k], low);
            below_high = count_less(below_high, keys[k], high);
        }
        PRIVATE_LANES(ranks + first) = below_low;
        PRIVATE_LANES(ranks + first + LANES) = below_high;
    }
}

OUTLINED void rank_with_ties(const Found *found, uint32_t *ranks)
{
    for (uint32_t first = 0; first < found->count; first += LANES) {
        const Reals squares = PRIVATE_REALS(found->squares + first);
        const Uints rows = PRIVATE_LANES(found->rows + first);
        Uints before = splat_uint(0);
        for (uint32_t k = 0; k < found->count; k++) {
            const Reals other = splat(found->squares[k]);
            const Mask tied_and_lower =
                at_most(other, squares) & ~at_most_uint(rows, splat_uint(found->rows[k]));
            const Mask nearer = ALL_LANES & ~at_most(squares, other);
            before = choose(nearer | tied_and_lower, before + 1, before);
        }
        PRIVATE_LANES(ranks + first) = before;
    }
}

/* Squares that differ as floats order as their bits do. Any that tie leave the ranks too low. */
FUNCTION void rank_by_distance(const Found *found, uint32_t *ranks)
{
    const uint32_t count = found->count;
    uint32_t keys[FOUND_ROOM + 3 * LANES];
    uint32_t first = 0;
    for (; first < count; first += LANES)
        PRIVATE_LANES(keys + first) = float_codes(PRIVATE_REALS(found->squares + first));
    PRIVATE_LANES(keys + first) = splat_uint(0);
    rank_keys(keys, count, ranks);
    uint32_t sum = 0;
    for (uint32_t k = 0; k < count; k++) sum += ranks[k];
    if (2 * sum != count * (count - 1)) rank_with_ties(found, ranks);
}

/* For a list that is empty, and gets no more. */
FUNCTION void write_in_order(List *list, Found *found)
{
    uint32_t ranks[FOUND_ROOM + 3 * LANES];
    PRIVATE_LANES(found->rows + found->count) = PRIVATE_LANES(found->rows + found->count + LANES) =
        splat_uint(0);
    if (list->nearest)
        rank_by_distance(found, ranks);
    else
        rank_keys(found->rows, found->count, ranks);
    const List to = *list; /* A copy, which no store can change. */
    const uint32_t count = found->count;
    list->count = to.nearest ? min_uint(count, to.nearest) : count;
    if (!to.distances && !to.shifts) {
        for (uint32_t k = 0; k < count; k++) to.rows[ranks[k]] = found->rows[k];
        return;
    }
    /* Those that are too far go to the last place, where the one that belongs there follows them.
     */
    uint32_t last = 0;
    for (uint32_t k = 0; k < count; k++) {
        put_entry(&to, min_uint(ranks[k], list->count - 1), found_entry(found, k, &to));
        last = ranks[k] == list->count - 1 ? k : last;
    }
    if (count) put_entry(&to, list->count - 1, found_entry(found, last, &to));
}

/* Moves what was found to the list. A list of the nearest still has squares as its distances. */
OUTLINED void add_to_list(List *list, Found *found, bool is_sorted, bool is_last)
{
    if (list->distances) settle_squares(found, !list->nearest);
    if (is_sorted && is_last && list->count == 0) {
        write_in_order(list, found);
    } else {
        if (!list->nearest) append_found(list, found);
        for (uint32_t k = 0; list->nearest && k < found->count; k++)
            offer_to_heap(list, found_entry(found, k, list));
        if (is_sorted && is_last) sort_list(list);
    }
    found->count = 0;
}

#endif
