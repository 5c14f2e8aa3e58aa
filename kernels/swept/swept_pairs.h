/* Pairs of swept shapes, of a sphere and a box, or of sets whose margins differ. Each entity of one
 * side casts its AABB through the other's motion BVH, and swept_rule.h decides what that leaves.
 *
 * As in bvh/traversal.h, a CPU takes a packet of entities, which share a stack of nodes and queues
 * of leaves and of candidates.
 *
 * In:  the order and the bodies of one side, the other's motion BVH, and opened counters.
 * Out: this worker's pairs, in the sink, and their counts. */
#ifndef NPR_SWEPT_PAIRS_H
#define NPR_SWEPT_PAIRS_H

#include "../bvh/traversal.h"
#include "movers.h"
#include "swept_rule.h"

#define NEAR_ROOM (PACKET > 1 ? 128 : 1)

typedef struct {
    Bvh bvh;
    Bodies bodies;               /* By row. */
    GLOBAL const NodeEnds *ends; /* Both are NULL if its set has no displacements. */
    GLOBAL const Real *leaf_displacements;
} MotionBvh;

typedef struct {
    Walker walker;
    InSpace space;
    bool may_move;
    bool is_for_candidates; /* Of a Verlet list, which keeps all whose AABBs meet. */
    Mover movers[PACKET];
    Leaves leaves;
    uint32_t near_count; /* The pairs that await the rule: a mover's number, and a row. */
    uint32_t near_movers[NEAR_ROOM + LANES], near_rows[NEAR_ROOM + LANES];
} Sweeper;

OUTLINED void decide_near_pairs(Sweeper *sweeper, const Bodies *bodies)
{
    const uint32_t count = sweeper->near_count;
    for (uint32_t k = 0; PACKET > 1 && k < count; k++) prefetch_body(bodies, sweeper->near_rows[k]);
    for (uint32_t k = 0; k < count; k++) {
        const Mover *mover = &sweeper->movers[PACKET > 1 ? sweeper->near_movers[k] : 0];
        const Body other = body_in_row(bodies, sweeper->near_rows[k]);
        if (sweeper->is_for_candidates ||
            first_contact(sweeper->space, &mover->body, &other, sweeper->may_move) <= 1)
            add_hit(sweeper->walker.hits, mover->query.row, sweeper->near_rows[k]);
    }
    sweeper->near_count = 0;
}

FUNCTION Mask entities_near(InSpace space, const Mover *mover, const MotionBvh *target,
                            uint32_t position)
{
    const Sorted sorted = target->bvh.index.sorted;
    if (target->ends) {
        const Motions motions = motions_in_leaf(sorted, target->leaf_displacements, position);
        return may_meet_moving(mover, &motions, position + 1 + lane_numbers());
    }
    const Shapes shapes = read_sorted(sorted, position);
    const Boxes boxes = boxes_of(space, &shapes);
    return may_meet_still(space, mover, &boxes);
}

FUNCTION Mask children_near(InSpace space, const Mover *mover, const MotionBvh *target,
                            uint32_t number, uint32_t first)
{
    GLOBAL const Node *node = &target->bvh.nodes[number];
    const Mask allowed = first_lanes(node->count - first) &
                         filter_children(&target->bvh, &mover->query, node, first);
    if (target->ends) {
        const Motions motions = motions_in_node(node, target->ends + number, first);
        return allowed & may_meet_moving(mover, &motions, load_uints(node->end + first));
    }
    const Boxes boxes = boxes_in(node, first);
    return allowed & may_meet_still(space, mover, &boxes);
}

OUTLINED void sweep_leaves(Sweeper *sweeper, const MotionBvh *target)
{
    Leaves *leaves = &sweeper->leaves;
    for (uint32_t k = 0; k < leaves->count; k++) {
        const uint32_t number = PACKET > 1 ? leaves->query[k] : 0;
        const uint32_t end = leaves->end[k];
        sweeper->walker.tests += end - leaves->begin[k];
        for (uint32_t position = leaves->begin[k]; position < end; position += LANES) {
            const Mask lanes =
                first_lanes(end - position) &
                entities_near(sweeper->space, &sweeper->movers[number], target, position);
            const uint32_t count = sweeper->near_count;
            PRIVATE_LANES(sweeper->near_movers + count) = splat_uint(number);
            pack(sweeper->near_rows + count, lanes, rows_at(target->bvh.index, position));
            sweeper->near_count = count + count_bits(lanes);
            if (sweeper->near_count >= NEAR_ROOM) decide_near_pairs(sweeper, &target->bodies);
        }
    }
    leaves->count = 0;
}

OUTLINED void sweep_packet(Sweeper *sweeper, const MotionBvh *target, uint32_t mover_count)
{
    Leaves *leaves = &sweeper->leaves;
    uint32_t stack[MAX_DEPTH * PACKET * FANOUT + LANES];
    uint32_t top = 0;
    for (; top < mover_count; top++) stack[top] = top << QUERY_SHIFT;
    while (top) {
        uint32_t visits[PACKET];
        const uint32_t visit_count = min_uint(top, PACKET);
        top -= visit_count;
        for (uint32_t k = 0; k < visit_count; k++) visits[k] = stack[top + k];
        for (uint32_t k = 0; k < visit_count; k++) {
            const uint32_t mover = PACKET > 1 ? visits[k] >> QUERY_SHIFT : 0;
            const uint32_t number = visits[k] & ((1U << QUERY_SHIFT) - 1);
            GLOBAL const Node *node = &target->bvh.nodes[number];
            FOR_CHILDREN (first, node) {
                const Mask met =
                    children_near(sweeper->space, &sweeper->movers[mover], target, number, first);
                if (LANES > 1 || met) queue_children(stack, &top, leaves, mover, node, first, met);
            }
            if (leaves->count >= LEAF_ROOM || (!top && k + 1 == visit_count))
                sweep_leaves(sweeper, target);
        }
    }
    if (PACKET > 1) decide_near_pairs(sweeper, &target->bodies);
}

/* Makes movers of the entities in `packet` that have to search, and returns how many they are. At
 * equal speeds, a pair belongs to the first set, or within one set to the earlier position. */
FUNCTION uint32_t open_movers(Sweeper *sweeper, IndexView own, const Bodies *bodies, Range packet,
                              Pass pass)
{
    uint32_t count = 0;
    for (uint32_t position = packet.begin; position < packet.end; position++) {
        const uint32_t row = row_at(own, position);
        if (PACKET > 1 && position + PACKET < own.plan->valid_count)
            prefetch_body(bodies, row_at(own, position + PACKET));
        Mover *mover = &sweeper->movers[PACKET > 1 ? count : 0];
        mover->body = body_at(bodies, position, row);
        if (!is_valid_displacement(mover->body.displacement)) continue;
        if (pass.partial && own_is_always_i(pass, false) && !is_in_pass(pass, row)) continue;
        open_mover(mover, sweeper->space);
        mover->query.row = row;
        mover->query.mask = tag_of(own.tags, row).mask;
        mover->query.group = tag_of(own.tags, row).group;
        mover->ties_from = pass.side == SIDE_WITHIN  ? position + 1
                           : pass.side == SIDE_FIRST ? 0
                                                     : UINT32_MAX;
        count++;
    }
    return count;
}

#define FEW_TARGETS 256
#define PACKET_SLACK 0x1p-10F /* Of its coordinates: far more than any mover's own padding. */

/* True if the target is a few still entities, such as a set's edited ones, and none is near the
 * AABB of all that the packet sweeps. Neighbours share a packet, so this rules out most at little
 * cost. */
FUNCTION bool misses_few_targets(const Sweeper *sweeper, IndexView own, const Bodies *bodies,
                                 Range packet, const MotionBvh *target)
{
    const uint32_t count = target->bvh.index.plan->valid_count;
    if (!ON_HOST || count > FEW_TARGETS || target->ends || sweeper->space) return false;
    Query all;
    Real radius = 2 * MIN_RADIUS;
    FOR_AXES (axis) {
        all.low[axis] = INFINITY;
        all.high[axis] = -INFINITY;
    }
    for (uint32_t position = packet.begin; position < packet.end; position++) {
        const Body body = body_at(bodies, position, row_at(own, position));
        radius = max_real(body.shape.radius, radius);
        FOR_AXES (axis) {
            const Real move = body.displacement[axis];
            all.low[axis] = min_real(body.shape.low[axis] + min_real(move, 0), all.low[axis]);
            all.high[axis] = max_real(body.shape.high[axis] + max_real(move, 0), all.high[axis]);
        }
    }
    Real farthest = radius;
    FOR_AXES (axis) farthest = max_real(max_real(-all.low[axis], all.high[axis]), farthest);
    if (farthest > MAX_DISPLACEMENT) return false;
    FOR_AXES (axis) {
        all.low[axis] -= radius + farthest * PACKET_SLACK;
        all.high[axis] += radius + farthest * PACKET_SLACK;
    }
    for (uint32_t position = 0; position < count; position += LANES) {
        const Shapes shapes = read_sorted(target->bvh.index.sorted, position);
        const Boxes boxes = boxes_of(0, &shapes);
        if (first_lanes(count - position) & may_touch(0, &all, &boxes)) return false;
    }
    return true;
}

/* The caller has opened the sweeper's walker, and set its flags. */
FUNCTION void find_swept_pairs(Sweeper *sweeper, IndexView own, const Bodies *bodies, Range owners,
                               const MotionBvh *target, Pass pass)
{
    const uint32_t end = max_uint(min_uint(own.plan->valid_count, owners.end), owners.begin);
    sweeper->leaves.count = sweeper->near_count = 0;
    FOR_JOBS_IN_PASS (pass, job, end - owners.begin, PACKET) {
        const uint32_t first = owners.begin + job;
        const Range packet = {first, min_uint(first + PACKET, end)};
        if (!misses_few_targets(sweeper, own, bodies, packet, target))
            sweep_packet(sweeper, target, open_movers(sweeper, own, bodies, packet, pass));
        if (must_stop_walking(&sweeper->walker)) return;
    }
}

/* In place of a traversal, tests a share of a Verlet list's candidates, which are pairs of rows. */
FUNCTION void filter_bodies(InSpace space, const Bodies *first, const Bodies *second,
                            GLOBAL const Pair *candidates, uint32_t count, Sink sink)
{
    const Range share = own_share(count);
    uint64_t tests = 0;
    PendingHits hits;
    open_hits(&hits, sink, (Filter){.pass = sink.pass});
    FOR_MEMBERS (k, share) {
        const Pair pair = candidates[k];
        if (BATCH > 1) {
            const Pair later = candidates[min_uint(k + PAIRS_AHEAD, share.end - 1)];
            prefetch_body(first, later.i);
            prefetch_body(second, later.j);
        }
        const Body a = body_in_row(first, pair.i);
        const Body b = body_in_row(second, pair.j);
        if (first_contact(space, &a, &b, any_moves(first, second)) <= 1)
            add_hit(&hits, pair.i, pair.j);
        if (++tests % HIT_ROOM == 0 && must_stop(&hits)) break;
    }
    close_hits(&hits, tests);
}

#endif
