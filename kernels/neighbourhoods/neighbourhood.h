/* The neighbourhood of one entity: all that it overlaps. An index gives it ranges of candidates.
 * Those are tested a vector at a time, and the hits are counted, or collected with their distances
 * and shifts while these are still in registers. */
#ifndef NPR_NEIGHBOURHOOD_H
#define NPR_NEIGHBOURHOOD_H

#include "cell_candidates.h"
#include "histogram.h"

#define TESTS_PER_REPORT (GROUP_SIZE > 1 ? 2048 : 1 << 20)

typedef struct {
    Shapes shape; /* The entity's, in every lane. */
    IndexView other;
    uint32_t levels; /* A bit for each of its levels that has entities, if it is a grid. */
    NeighbourSpec spec;
    Sink sink;
    Histogram histogram;
#if ON_HOST
    const NeighbourCallback *callback;
#endif
    Exclusions exclusions; /* Of the set that searches. */
    bool is_filtered;
    bool is_plain; /* The world is open, the reach is ra + rb, and there are no filters. */
    bool collects, measures;

    Tag tag; /* From here on, all is of the entity. */
    uint32_t row;
    uint32_t least_position; /* Of a neighbour. */
    uint32_t excluded_row;   /* The entity's own within one set, and otherwise NO_ROW. */
    Real limit;              /* On the square of a neighbour's distance. */
    uint32_t faces; /* Unless ANY_FACES, a hit counts only if it is nearest across these. */

    uint32_t hits; /* Of this entity. */
    Found found;
    List list;

    uint64_t tests, entries; /* That are not yet in the counters. */
    bool is_stopped;
} Neighbourhood;

FUNCTION void stop_visiting(Neighbourhood *own)
{
    own->is_stopped = true;
    stop_scan(own->sink.counters);
}

FUNCTION void report_work(Neighbourhood *own)
{
    if (!own->spec.is_repeat) {
        if (passes_max_pairs(own->sink, own->entries)) stop_visiting(own);
        if (passes_max_tests(own->sink, own->tests)) stop_visiting(own);
    }
    own->tests = own->entries = 0;
}

/* A callback's list has memory of its thread's own, which has to grow with it. */
FUNCTION bool make_room(Neighbourhood *own)
{
#if ON_HOST
    if (!own->callback) return true;
    const NeighbourArrays arrays = own->callback->reserve(own->callback->user, npr_group.thread,
                                                          own->list.count + own->found.count);
    own->list.rows = arrays.rows;
    own->list.distances = arrays.distances;
    own->list.shifts = arrays.shifts;
    if (!arrays.rows) stop_visiting(own);
    return arrays.rows;
#else
    return true;
#endif
}

OUTLINED void flush_found(Neighbourhood *own, bool is_last)
{
    if (own->spec.sink == TO_HISTOGRAM)
        add_to_histogram(&own->histogram, &own->found);
    else if (make_room(own))
        add_to_list(&own->list, &own->found, own->spec.sorted, is_last);
    own->found.count = 0;
}

OUTLINED Mask accepted_lanes(const Neighbourhood *own, Shapes others, Uints rows, Mask hits)
{
    if (own->faces != ANY_FACES)
        hits &= nearest_across(space_of(own->other.plan), &own->shape, &others, own->faces);
    for (Mask left = own->is_filtered ? hits : 0; left; left &= left - 1) {
        const uint32_t row = LANE(rows, lowest_bit(left));
        const bool pairs = tags_agree(own->tag, tag_of(own->other.tags, row)) &&
                           !share_a_key(own->exclusions, own->row, own->other.exclusions, row);
        hits ^= (Mask)!pairs << lowest_bit(left);
    }
    return hits;
}

/* Tests a range of a cell's candidates or, if that is NULL, of the index's positions. The three
 * flags are the neighbourhood's, as constants where that matters. */
FUNCTION void test_vectors(Neighbourhood *own, const CellCandidates *cell, Range range,
                           bool is_plain, bool collects, bool measures)
{
    const InSpace space = is_plain ? 0 : space_of(own->other.plan);
    const IndexView other = own->other;
    const Shapes shape = own->shape;
    const Uints excluded_row = splat_uint(own->excluded_row);
    const Reals limit = splat(own->limit);
    const bool may_reject = !is_plain && (own->is_filtered || own->faces != ANY_FACES);
    const uint32_t nearest = own->spec.nearest;
    const uint32_t enough = nearest ? nearest : UINT32_MAX; /* To know a list's length. */
    Found *found = &own->found;
    uint32_t total = own->hits;
    uint32_t count = found->count;
    for (uint32_t k = range.begin; k < range.end; k += LANES) {
        Shapes others;
        if (!cell) others = read_sorted(other.sorted, k);
        FOR_COMPONENTS (c) others.at[c] = cell ? cell->at[c][k / LANES] : others.at[c];
        const Uints rows = cell ? cell->rows[k / LANES] : rows_at(other, k);
        const Mask lanes = first_lanes(range.end - k);
        Image image;
        FOR_AXES (axis) image.periods[axis] = image.offset[axis] = splat(0);
        if (collects && space && lanes & ~are_near(space->near_squared, &shape, &others))
            image = image_between(space, &shape, &others);
        Mask hits = collects && !is_plain
                        ? overlap_at(reach_is_max(space), &shape, &others, image.offset)
                        : overlap(space, &shape, &others);
        hits &= at_most_uint(splat_uint(1), rows ^ excluded_row) & lanes;
        if (may_reject && hits) hits = accepted_lanes(own, others, rows, hits);
        if (measures) {
            Reals separation[DIMS];
            separate(&shape, &others, separation);
            FOR_AXES (axis) separation[axis] -= is_plain ? splat(0) : image.offset[axis];
            const Reals squares = sum_of_squares(separation);
            hits &= at_most(squares, limit);
            if (nearest && !hits) continue;
            pack_reals(found->squares + count, hits, squares);
        }
        total += count_bits(hits);
        if (!collects && total >= enough) break;
        if (!collects) continue;
        pack(found->rows + count, hits, rows);
        FOR_AXES (axis) {
            if (is_plain || !own->spec.shifts) continue;
            const Bits whole =
                as_bits(image.periods[axis] + 1.5F * ALL_WHOLE) - real_bits(1.5F * ALL_WHOLE);
            pack(found->shifts[axis] + count, hits, low_words(whole));
        }
        count += count_bits(hits);
        if (count < FOUND_ROOM) continue;
        found->count = count;
        flush_found(own, false);
        count = 0;
    }
    own->hits = total;
    found->count = count;
    own->tests += range.end - range.begin;
}

OUTLINED void test_any(Neighbourhood *own, const CellCandidates *cell, Range range)
{
    if (LANES > 1 && !cell && !own->collects)
        test_vectors(own, 0, range, false, false, false);
    else
        test_vectors(own, cell, range, false, own->collects, !BOXES && own->measures);
}

FUNCTION void test_cell(Neighbourhood *own, const CellCandidates *cell)
{
    const Range all = {0, cell->count};
    if (!own->is_plain)
        test_any(own, cell, all);
    else if (!own->collects)
        test_vectors(own, cell, all, true, false, false);
    else if (BOXES || !own->measures)
        test_vectors(own, cell, all, true, true, false);
    else
        test_vectors(own, cell, all, true, true, true);
}

FUNCTION void test_range(Neighbourhood *own, uint32_t begin, uint32_t end)
{
    const Range range = {max_uint(begin, own->least_position), end};
    if (range.begin >= end) return;
    if (LANES > 1 && own->is_plain && !own->collects)
        test_vectors(own, 0, range, true, false, false);
    else
        test_any(own, 0, range);
}

#endif
