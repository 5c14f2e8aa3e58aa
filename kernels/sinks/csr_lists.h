/* Neighbour lists in CSR form, by a counting sort of the pairs: clear, count, total, offset and
 * place. Each step is a launch, in which every group takes one share of the rows or the pairs.
 *
 * A row has a cursor in each plane, and its list holds the planes' entries in order. With few
 * groups, each has a plane, so the sort needs no atomics and is stable: sorted pairs give sorted
 * lists. With many, as on a GPU, they share two: one for the entries below the row, and one for
 * those above. */
#ifndef NPR_CSR_LISTS_H
#define NPR_CSR_LISTS_H

#include "measures.h"

typedef struct {
    ListLayout layout;
    GLOBAL Counters *counters;
    GLOBAL uint32_t *totals; /* One for each share of the rows; the planes follow. */
    GLOBAL uint64_t *offsets;
    GLOBAL uint32_t *neighbours;
    uint32_t group;
} Lists;

FUNCTION GLOBAL uint32_t *plane_at(const Lists *lists, uint32_t plane)
{
    return lists->totals + MAX_SHARES + (size_t)plane * lists->layout.row_count;
}

FUNCTION bool shares_planes(const Lists *lists)
{
    return BATCH == 1 || lists->layout.shares_planes;
}

FUNCTION GLOBAL uint32_t *plane_for(const Lists *lists, uint32_t end)
{
    return plane_at(lists, shares_planes(lists) ? end == END_I : lists->group);
}

FUNCTION uint32_t advance(const Lists *lists, GLOBAL uint32_t *cursor)
{
    return shares_planes(lists) ? fetch_add(cursor, 1) : (*cursor)++;
}

/* Counted from the first row that has a list. The pair has no entry here if that is too large. */
FUNCTION uint32_t list_of(ListLayout layout, Pair pair, uint32_t end)
{
    return (end == END_I ? pair.i : pair.j) - layout.first_row;
}

#define FOR_ENDS(end, layout)                                                                      \
    UNROLLED for (uint32_t(end) = END_I; (end) <= END_J; (end)++) if ((layout).ends & (end))

FUNCTION void prefetch_cursors(const Lists *lists, Pair pair)
{
    FOR_ENDS (end, lists->layout)
        PREFETCH_FOR_WRITING(plane_for(lists, end) + list_of(lists->layout, pair, end));
}

FUNCTION Lists for_all_rows(Lists lists, uint32_t ends)
{
    lists.layout.first_row = 0;
    lists.layout.has_all_rows = true;
    lists.layout.shares_planes = false;
    lists.layout.ends = ends;
    return lists;
}

/* Calls `step(&lists, ...)`, which a CPU specialises for half and for full lists of all rows. */
#define SPECIALISED(step, lists, ...)                                                              \
    do {                                                                                           \
        const Lists any = *(lists);                                                                \
        const Lists halves = for_all_rows(any, END_I);                                             \
        const Lists wholes = for_all_rows(any, END_I | END_J);                                     \
        if (shares_planes(&any) || !any.layout.has_all_rows)                                       \
            step(&any, __VA_ARGS__);                                                               \
        else if (any.layout.ends == END_I)                                                         \
            step(&halves, __VA_ARGS__);                                                            \
        else                                                                                       \
            step(&wholes, __VA_ARGS__);                                                            \
    } while (0)

FUNCTION bool has_list(ListLayout layout, uint32_t list)
{
    return layout.has_all_rows || list < layout.row_count;
}

FUNCTION void clear_cursors(const Lists *lists)
{
    const Range share = own_share(lists->layout.row_count);
    for (uint32_t plane = 0; plane < lists->layout.planes; plane++) {
        GLOBAL uint32_t *cursors = plane_at(lists, plane);
        FOR_MEMBERS (list, share) cursors[list] = 0;
    }
}

FUNCTION void count_batch(const Lists *lists, GLOBAL const Pair *pairs, uint32_t first, Range share)
{
    GLOBAL const Pair *ahead = pairs_ahead(pairs, first, share, LOOKAHEAD);
    const size_t length = batch_length(first, share);
    for (size_t k = 0; k < length; k++) {
        PREFETCH_FOR_READING(ahead + k + BATCH);
        prefetch_cursors(lists, ahead[k]);
        const Pair pair = pairs[first + k];
        FOR_ENDS (end, lists->layout) {
            const uint32_t list = list_of(lists->layout, pair, end);
            if (has_list(lists->layout, list)) advance(lists, plane_for(lists, end) + list);
        }
    }
}

FUNCTION void count_entries(const Lists *lists, GLOBAL const Pair *pairs)
{
    const Range share = own_share(complete_pairs(lists->counters));
    FOR_BATCHES (first, share) SPECIALISED(count_batch, lists, pairs, first, share);
}

FUNCTION uint32_t length_of(const Lists *lists, uint32_t list)
{
    uint32_t length = 0;
    for (uint32_t plane = 0; plane < lists->layout.planes; plane++)
        length += plane_at(lists, plane)[list];
    return length;
}

FUNCTION void total_entries(LOCAL uint32_t *scratch, const Lists *lists)
{
    const Range share = own_share(lists->layout.row_count);
    uint32_t total = 0;
    FOR_MEMBERS (list, share) total += length_of(lists, list);
    total = group_sum(scratch, total);
    if (member() == 0) lists->totals[group_number()] = total;
}

/* Each counter becomes the slot of its first entry. `scratch` is PREFIX_SCRATCH words. */
FUNCTION void offset_lists(LOCAL uint32_t *scratch, const Lists *lists)
{
    const Range earlier = {0, group_number()};
    const Range share = own_share(lists->layout.row_count);
    uint32_t entries = 0;
    FOR_MEMBERS (k, earlier) entries += lists->totals[k];
    entries = lists->layout.first_slot + group_sum(scratch, entries);
    for (uint32_t first = share.begin; first < share.end; first += GROUP_SIZE) {
        const uint32_t list = first + member();
        const uint32_t planes = list < share.end ? lists->layout.planes : 0;
        uint32_t in_round = 0;
        uint32_t slot =
            entries + group_prefix(scratch, planes ? length_of(lists, list) : 0, &in_round);
        if (list < share.end && lists->offsets) lists->offsets[list] = slot;
        for (uint32_t plane = 0; plane < planes; plane++) {
            const uint32_t count = plane_at(lists, plane)[list];
            plane_at(lists, plane)[list] = slot;
            slot += count;
        }
        entries += in_round;
    }
    if (member() == 0 && group_number() + 1 == group_count() && lists->offsets)
        lists->offsets[lists->layout.row_count] = lists->counters->entries = entries;
}

/* How many pairs before the k-th are in its list. The pairs are sorted by that end. */
FUNCTION uint32_t rank_in_list(const Lists *lists, GLOBAL const Pair *pairs, uint32_t k,
                               uint32_t end)
{
    const uint32_t list = list_of(lists->layout, pairs[k], end);
    uint32_t rank = 0;
    uint32_t too_far = min_uint((uint32_t)(lists->offsets[list + 1] - lists->offsets[list]), k + 1);
    while (too_far - rank > 1) {
        const uint32_t middle = (rank + too_far) / 2;
        const bool is_in_list = list_of(lists->layout, pairs[k - middle], end) == list;
        rank = is_in_list ? middle : rank;
        too_far = is_in_list ? too_far : middle;
    }
    return rank;
}

/* Where a batch's entries go: for each pair, a slot for each end that has a list here. */
typedef uint32_t Slots[BATCH][2];

FUNCTION void place_batch(const Lists *lists, GLOBAL const Pair *pairs, uint32_t first, Range share,
                          Slots slots)
{
    const size_t length = batch_length(first, share);
    for (size_t k = 0; k < length; k++) {
        const Pair pair = pairs[first + k];
        FOR_ENDS (end, lists->layout) {
            const uint32_t list = list_of(lists->layout, pair, end);
            GLOBAL uint32_t *cursor = plane_for(lists, end) + list;
            uint32_t slot = NO_SLOT;
            if (has_list(lists->layout, list)) {
                slot = shares_planes(lists) && lists->layout.by_rank
                           ? *cursor + rank_in_list(lists, pairs, first + (uint32_t)k, end)
                           : advance(lists, cursor);
                PREFETCH_FOR_WRITING(lists->neighbours + slot);
            }
            slots[k][end - END_I] = slot;
        }
    }
    GLOBAL const Pair *ahead = pairs_ahead(pairs, first, share, BATCH);
    for (size_t k = 0; k < length; k++) {
        PREFETCH_FOR_READING(ahead + k + BATCH);
        prefetch_cursors(lists, ahead[k]);
        const Pair pair = pairs[first + k];
        FOR_ENDS (end, lists->layout) {
            const uint32_t slot = slots[k][end - END_I];
            if (lists->layout.has_all_rows || slot != NO_SLOT)
                lists->neighbours[slot] = end == END_I ? pair.j : pair.i;
        }
    }
}

FUNCTION void measure_batch(ListLayout layout, const Measures *measures, GLOBAL const Pair *pairs,
                            uint32_t first, Range share, Slots slots)
{
    const size_t length = batch_length(first, share);
    Measurement found[BATCH];
    for (size_t k = 0; k < length; k++) {
        prefetch_partners(measures->partners, pairs_ahead(pairs, first, share, LOOKAHEAD)[k]);
        found[k] = measure_pair(measures, pairs[first + k]);
        FOR_ENDS (end, layout) prefetch_measurement(measures, slots[k][end - END_I]);
    }
    for (size_t k = 0; k < length; k++) {
        FOR_ENDS (end, layout) {
            const uint32_t slot = slots[k][end - END_I];
            if (slot != NO_SLOT) put_measurement(measures, slot, &found[k], end == END_I ? 1 : -1);
        }
    }
}

FUNCTION void place_entries(const Lists *lists, GLOBAL const Pair *pairs, const Measures *measures)
{
    const Range share = own_share(complete_pairs(lists->counters));
    FOR_BATCHES (first, share) {
        Slots slots;
        SPECIALISED(place_batch, lists, pairs, first, share, slots);
        if (has_measures(measures))
            measure_batch(lists->layout, measures, pairs, first, share, slots);
    }
}

#endif
