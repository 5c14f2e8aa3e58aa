/* Pairs by BVH traversal, or by sweep and prune. Each entity of one index, of any kind, queries the
 * other's BVH. Within one set it tests only later positions, so each pair is found once.
 *
 * In:  both indexes, and opened counters.
 * Out: this worker's pairs, in the sink, and their counts. */
#ifndef NPR_BVH_PAIRS_H
#define NPR_BVH_PAIRS_H

#include "../grid/schedule.h"
#include "build.h"
#include "traversal.h"

/* Makes queries of the entities in `packet` that have to search, and returns how many they are. */
FUNCTION uint32_t open_entities(Query *queries, IndexView own, Range packet, Pass pass)
{
    const bool is_within = pass.side == SIDE_WITHIN;
    uint32_t count = 0;
    for (uint32_t first = packet.begin; first < packet.end; first += LANES) {
        const Shapes shapes = read_sorted(own.sorted, first);
        const Boxes boxes = boxes_of(space_of(own.plan), &shapes);
        const Uints rows = rows_at(own, first);
        for (uint32_t k = 0; k < min_uint(LANES, packet.end - first); k++) {
            Query *query = &queries[PACKET > 1 ? count : 0];
            FOR_COMPONENTS (c) query->at[c] = LANE(shapes.at[c], k);
            FOR_AXES (axis) {
                query->low[axis] = LANE(boxes.low[axis], k);
                query->high[axis] = LANE(boxes.high[axis], k);
            }
            query->row = LANE(rows, k);
            query->position = first + k;
            query->mask = tag_of(own.tags, query->row).mask;
            query->group = tag_of(own.tags, query->row).group;
            query->positions = (Range){is_within && !pass.partial ? first + k + 1 : 0, UINT32_MAX};
            count +=
                !pass.partial || !own_is_always_i(pass, is_within) || is_in_pass(pass, query->row);
        }
    }
    return count;
}

/* Sweep and prune. Positions are in the order of their low ends, so a query's candidates are those
 * that follow it, up to the first that begins after it ends. */
OUTLINED void sweep_past(Walker *walker, const Bvh *bvh, const Query *queries, uint32_t count,
                         GLOBAL const uint32_t *keys, uint32_t axis)
{
    Leaves leaves;
    leaves.count = 0;
    for (uint32_t k = 0; k < count; k++) {
        const Range later = {queries[k].positions.begin, bvh->index.plan->valid_count};
        const uint32_t last_key = ordered_code(-float_below(-queries[k].high[axis]) + 0.0F);
        const uint32_t end = next_above(keys, 1, later, last_key);
        leaves.query[leaves.count] = k;
        leaves.begin[leaves.count] = later.begin;
        leaves.end[leaves.count] = end;
        leaves.count += later.begin < end;
    }
    test_leaves(walker, QUERY_PAIRS, space_of(bvh->index.plan), bvh, queries, &leaves);
}

OUTLINED void walk_for_pairs(Walker *walker, const Bvh *bvh, const Query *queries, uint32_t count)
{
    uint32_t slots[STACK_SLOTS(PACKET)];
    walk_bvh(walker, QUERY_PAIRS, space_of(bvh->index.plan), bvh, queries, count,
             (NodeStack){slots, PACKET});
}

/* Run by one worker before a traversal. The fallback after a grid's scan keeps its counters. */
FUNCTION void open_walk(IndexView first, IndexView second, Pass pass, GLOBAL Counters *counters)
{
    if (pass.if_wasteful != HAND_OVER) *counters = opening_counters(first, second, pass);
}

/* A BVH that lacks rounds of keys could make every entity test every other, so it is built again.
 */
FUNCTION void check_rounds(GLOBAL const Plan *plan, Pass pass, GLOBAL Counters *counters)
{
    counters->bvh_rounds = plan->bvh_rounds;
    const bool is_traversed = pass.if_wasteful != HAND_OVER || counters->is_wasteful;
    if (!plan->lacks_rounds || !pass.may_give_up || !is_traversed || counters->has_failed) return;
    counters->lacks_rounds = counters->has_failed = true;
    counters->status = STATUS_CAPACITY;
}

/* `keys` are the sorted low ends, for a sweep. Without them, or where an entity's partners need not
 * follow it in that order, it traverses the BVH. */
FUNCTION void find_pairs(IndexView own, Range owners, const Bvh *bvh, QuerySpec spec,
                         GLOBAL const uint32_t *keys, Sink sink)
{
    const Pass pass = sink.pass;
    if (pass.if_wasteful == HAND_OVER && !sink.counters->is_wasteful) return;
    const bool sweeps = keys && spec.sweep_axis != NO_AXIS && pass.side == SIDE_WITHIN &&
                        !pass.partial && !IS_PERIODIC_ON(space_of(own.plan), (int)spec.sweep_axis);
    const uint32_t end = max_uint(min_uint(own.plan->valid_count, owners.end), owners.begin);
    PendingHits hits;
    Walker walker;
    open_walker(&walker, &hits, sink, FILTER_BETWEEN(pass, own, bvh->index));
    walker.keys = take_over_keys(&hits.filter, own, bvh->index);
    walker.hits->same_level = pass.side == SIDE_WITHIN;
    FOR_JOBS_IN_PASS (pass, job, end - owners.begin, PACKET) {
        const uint32_t first = owners.begin + job;
        Query queries[PACKET];
        const uint32_t opened =
            open_entities(queries, own, (Range){first, min_uint(first + PACKET, end)}, pass);
        if (sweeps)
            sweep_past(&walker, bvh, queries, opened, keys, spec.sweep_axis);
        else
            walk_for_pairs(&walker, bvh, queries, opened);
        if (must_stop_walking(&walker)) goto stopped;
    }
stopped:
    close_hits(walker.hits, walker.tests);
}

#endif
