/* Neighbour lists, by a counting sort of the pairs: clear, count, total, offset and place. Each
 * step is a launch, in which every group takes one share of the rows or the pairs.
 *
 * A row has a counter in each plane, and its list holds the planes' entries in order. On a CPU,
 * each group has a plane, so the sort needs no atomics and is stable: sorted pairs give sorted
 * lists. On a GPU, one plane has the entries below the row, and the other those above. */
#ifndef NPR_CSR_LISTS_H
#define NPR_CSR_LISTS_H

#include "measures.h"

typedef struct {
    ListLayout layout;
    GLOBAL Tally *tally;
    GLOBAL uint32_t *totals; /* One for each share of the rows; the planes follow. */
    GLOBAL uint64_t *offsets;
    GLOBAL uint32_t *neighbours;
} Lists;

FUNCTION GLOBAL uint32_t *plane_at(const Lists *lists, uint32_t plane)
{
    return lists->totals + MAX_SHARES + (size_t)plane * lists->layout.row_count;
}

#ifdef GPU_PROFILE
#define plane_for(lists, end) plane_at(lists, (end) == END_I)
#define advance atomic_inc
#else
#define plane_for(lists, end) plane_at(lists, group_number())
#define advance(counter) (*(counter))++
#endif

/* Counted from the first row that has a list. The pair has no entry here if that is too large. */
FUNCTION uint32_t list_of(ListLayout layout, Pair pair, uint32_t end)
{
    return (end == END_I ? pair.i : pair.j) - layout.first_row;
}

#define FOR_ENDS(end, layout)                                                                      \
    UNROLLED for (uint32_t(end) = END_I; (end) <= END_J; (end)++) if ((layout).ends & (end))

FUNCTION void clear_counters(const Lists *lists)
{
    const Range share = own_share(lists->layout.row_count);
    for (uint32_t plane = 0; plane < lists->layout.planes; plane++) {
        GLOBAL uint32_t *counters = plane_at(lists, plane);
        FOR_MEMBERS (list, share) counters[list] = 0;
    }
}

FUNCTION void count_entries(const Lists *lists, GLOBAL const Pair *pairs)
{
    const Lists own = *lists;
    const Range share = own_share(complete_pairs(own.tally));
    FOR_MEMBERS (k, share) {
        const Pair pair = pairs[k];
        FOR_ENDS (end, own.layout) {
            const uint32_t list = list_of(own.layout, pair, end);
            if (list < own.layout.row_count) advance(plane_for(&own, end) + list);
        }
    }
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
    entries = group_sum(scratch, entries);
    for (uint32_t first = share.begin; first < share.end; first += GROUP_SIZE) {
        const uint32_t list = first + member();
        const uint32_t planes = list < share.end ? lists->layout.planes : 0;
        uint32_t in_round = 0;
        uint32_t slot =
            entries + group_prefix(scratch, planes ? length_of(lists, list) : 0, &in_round);
        if (planes) lists->offsets[list] = slot;
        for (uint32_t plane = 0; plane < planes; plane++) {
            const uint32_t count = plane_at(lists, plane)[list];
            plane_at(lists, plane)[list] = slot;
            slot += count;
        }
        entries += in_round;
    }
    if (group_number() + 1 == group_count() && member() == 0)
        lists->offsets[lists->layout.row_count] = lists->tally->entries = entries;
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

FUNCTION void prefetch_entries(const Lists *lists, const Measures *measures, Pair soon, Pair later)
{
    const uint32_t last = lists->layout.row_count - 1;
    FOR_ENDS (end, lists->layout) {
        GLOBAL const uint32_t *counters = plane_for(lists, end);
        const size_t slot = counters[min_uint(list_of(lists->layout, soon, end), last)];
        PREFETCH_FOR_WRITING(counters + min_uint(list_of(lists->layout, later, end), last));
        PREFETCH_FOR_WRITING(lists->neighbours + slot);
        if (measures && measures->distances) PREFETCH_FOR_WRITING(measures->distances + slot);
        if (measures && measures->shifts) PREFETCH_FOR_WRITING(measures->shifts + 3 * slot);
    }
    if (measures) prefetch_partners(measures->partners, later);
}

/* `measures` may be NULL. */
FUNCTION void place_share(const Lists *lists, GLOBAL const Pair *pairs, const Measures *measures)
{
    const Lists own = *lists;
    const uint32_t count = complete_pairs(own.tally);
    const Range share = own_share(count);
    FOR_MEMBERS (k, share) {
        if (GROUP_SIZE == 1 && k + LOOKAHEAD < count)
            prefetch_entries(&own, measures, pairs[k + LOOKAHEAD / 2], pairs[k + LOOKAHEAD]);
        const Pair pair = pairs[k];
        Measurement measurement = {{0, 0, 0}, 0};
        if (measures && has_measures(measures)) measurement = measure_pair(measures, pair);
        FOR_ENDS (end, own.layout) {
            const uint32_t list = list_of(own.layout, pair, end);
            if (list >= own.layout.row_count) continue;
            GLOBAL uint32_t *counter = plane_for(&own, end) + list;
            const uint32_t slot = GROUP_SIZE > 1 && own.layout.by_rank
                                      ? *counter + rank_in_list(&own, pairs, k, end)
                                      : advance(counter);
            own.neighbours[slot] = end == END_I ? pair.j : pair.i;
            if (measures) put_measurement(measures, slot, &measurement, end == END_I ? 1 : -1);
        }
    }
}

/* A CPU has a copy of the loop for bare lists. */
FUNCTION void place_entries(const Lists *lists, GLOBAL const Pair *pairs, const Measures *measures)
{
    if (GROUP_SIZE > 1 || has_measures(measures))
        place_share(lists, pairs, measures);
    else
        place_share(lists, pairs, 0);
}

#endif
