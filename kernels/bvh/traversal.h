/* Packet traversal of a BVH: finding all that some queries overlap.
 *
 * On a CPU, the queries of a packet share one stack of nodes and one queue of leaves. So nothing
 * branches on what a test finds, and one query's tests hide the latency of another's. */
#ifndef NPR_TRAVERSAL_H
#define NPR_TRAVERSAL_H

#include "../queries/images.h"
#include "walker.h"

#define LEAF_ROOM (PACKET > 1 ? 128 : 1)

#define QUERY_SHIFT 28 /* On the stack, a node has its query's number above it. */
#define LEAF_SLOTS (LEAF_ROOM + FANOUT + LANES)

typedef struct {
    uint32_t count;
    uint32_t query[LEAF_SLOTS], begin[LEAF_SLOTS], end[LEAF_SLOTS];
} Leaves;

FUNCTION Mask hits_among(uint32_t kind, InSpace space, const Query *query, const Shapes *shapes,
                         Mask lanes)
{
    if (kind == QUERY_PAIRS) {
        Shapes own;
        FOR_COMPONENTS (c) own.at[c] = splat(query->at[c]);
        return lanes & overlap(space, &own, shapes);
    }
    if (kind == QUERY_FRUSTUM) return lanes & are_seen(query, shapes);
    if (kind != QUERY_RAY) return in_range(kind, space, query, shapes, lanes);
    const Real limit = query->at[GREATEST_T];
    return at_most(cast_ray(query, shapes, lanes, limit), splat(limit));
}

OUTLINED void report_hits(Walker *walker, uint32_t kind, const Bvh *bvh, const Query *query,
                          uint32_t position, Mask hits)
{
    const Shapes shapes = read_sorted(bvh->index.sorted, position);
    const Uints rows = rows_at(bvh->index, position);
    const Reals measures =
        kind == QUERY_BOX || kind == QUERY_FRUSTUM
            ? splat(0)
            : measures_of(kind, space_of(bvh->index.plan), query, &shapes, hits, INFINITY);
    for (; hits; hits &= hits - 1)
        report_hit(walker, LANE(rows, lowest_bit(hits)), LANE(measures, lowest_bit(hits)));
}

FUNCTION void test_leaves(Walker *walker, uint32_t kind, InSpace space, const Bvh *bvh,
                          const Query *queries, Leaves *leaves)
{
    const bool calls_back = kind != QUERY_PAIRS && has_callback(walker);
    PendingHits *pending = walker->hits;
    size_t count = calls_back ? 0 : pending->count;
    const bool has_keys = SORTS_KEYS && kind == QUERY_PAIRS && walker->keys.count;
    uint64_t tests = 0;
    for (uint32_t k = 0; k < leaves->count; k++) {
        const Query *query = &queries[PACKET > 1 ? leaves->query[k] : 0];
        const uint32_t end = min_uint(leaves->end[k], query->positions.end);
        uint32_t position = max_uint(leaves->begin[k], query->positions.begin);
        tests += end - position;
        do {
            const Shapes shapes = read_sorted(bvh->index.sorted, position);
            const Uints rows = rows_at(bvh->index, position);
            Mask hits = hits_among(kind, space, query, &shapes, first_lanes(end - position));
            if (kind != QUERY_PAIRS) hits = allowed_entities(bvh, query, rows, hits);
            if (has_keys)
                hits = walker->keys.count == 2
                           ? unexcluded(&walker->keys, 2, query->position, position, hits)
                           : unexcluded(&walker->keys, MAX_EXCLUSIONS, query->position, position,
                                        hits);
            if (kind == QUERY_PAIRS && pending->sink.kind == SINK_CANDIDATES) {
                if (hits)
                    add_candidates(pending, query->position, query->row, position, rows, hits);
            } else if (calls_back) {
                if (hits) report_hits(walker, kind, bvh, query, position, hits);
            } else if (LANES > 1 || hits) {
                count = add_hits(pending, count, query->row, hits, rows);
            }
        } while ((position += LANES) < end);
    }
    if (!calls_back) pending->count = count;
    walker->tests += tests;
    leaves->count = 0;
}

/* Of a vector of children that a query has met, puts the nodes on the stack and queues the rest. */
FUNCTION void queue_children(uint32_t *stack, uint32_t *top, Leaves *leaves, uint32_t query,
                             GLOBAL const Node *node, uint32_t first, Mask met)
{
    const Mask inner = met & node->inner >> first;
    const Mask outer = met & ~inner;
    pack(stack + *top, inner, load_uints(node->child + first) | query << QUERY_SHIFT);
    *top += count_bits(inner);
    PRIVATE_LANES(leaves->query + leaves->count) = splat_uint(query);
    pack(leaves->begin + leaves->count, outer, load_uints(node->begin + first));
    pack(leaves->end + leaves->count, outer, load_uints(node->end + first));
    leaves->count += count_bits(outer);
}

/* A child that is not there ends at zero. */
FUNCTION Mask children_in(Range positions, GLOBAL const Node *node, uint32_t first)
{
    return ~at_most_uint(load_uints(node->end + first), splat_uint(positions.begin)) &
           ~at_most_uint(splat_uint(positions.end), load_uints(node->begin + first));
}

/* A sphere of at least the inset's radius cannot fill the corners of its box. So the query's centre
 * must be in reach of the box shrunk by the inset, which parts clusters that no axis does. The
 * normals of a skewed cell are not at right angles, so there each gap counts by itself. */
FUNCTION Mask spheres_may_touch(InSpace space, const Query *query, const Boxes *boxes, Reals inset)
{
    const Reals radius = splat(query->at[RADIUS]);
    Reals gaps[DIMS];
    Reals widest = splat(0);
    FOR_AXES (k) {
        const Reals between_boxes = IS_PERIODIC_ON(space, k)
                                        ? periodic_gap(space, k, boxes->low[k], boxes->high[k],
                                                       query->low[k], query->high[k])
                                        : greater(boxes->low[k] - splat(query->high[k]),
                                                  splat(query->low[k]) - boxes->high[k]);
        gaps[k] = greater(between_boxes + (radius + inset), splat(0));
        widest = greater(gaps[k], widest);
    }
    const Reals reach = reach_of(reach_is_max(space), radius, inset);
    return at_most(space && space->is_skewed ? widest * widest : sum_of_squares(gaps),
                   reach * reach * SQUARES_INFLATION);
}

FUNCTION Mask children_met(uint32_t kind, InSpace space, const Query *query,
                           GLOBAL const Node *node, uint32_t first)
{
    const Boxes boxes = boxes_in(node, first);
    Reals entry;
    if (!BOXES && kind == QUERY_PAIRS)
        return spheres_may_touch(space, query, &boxes, load_reals(node->inset + first));
    if (kind == QUERY_RAY) return may_enter(query, &boxes, &entry);
    return kind == QUERY_FRUSTUM ? may_be_seen(query, &boxes) : may_touch(space, query, &boxes);
}

/* The nodes that a traversal has yet to visit. It takes `width` of them at a time, at most PACKET
 * and no fewer than it has queries, and so needs STACK_SLOTS(width) slots. */
typedef struct {
    uint32_t *slots;
    uint32_t width;
} NodeStack;

#define STACK_SLOTS(width) (MAX_DEPTH * (width)*FANOUT + LANES)

FUNCTION void walk_bvh(Walker *walker, uint32_t kind, InSpace space, const Bvh *bvh,
                       const Query *queries, uint32_t query_count, NodeStack nodes)
{
    uint32_t *stack = nodes.slots;
    uint32_t top = 0;
    Leaves leaves;
    leaves.count = 0;
    for (uint32_t k = 0; k < query_count; k++) {
        stack[top] = k << QUERY_SHIFT;
        top += may_find(bvh, &queries[k]);
    }
    while (top) {
        uint32_t visits[PACKET];
        const uint32_t visit_count = min_uint(top, PACKET > 1 ? nodes.width : 1);
        top -= visit_count;
        for (uint32_t k = 0; k < visit_count; k++) visits[k] = stack[top + k];
        for (uint32_t k = 0; k < visit_count; k++) {
            const uint32_t number = PACKET > 1 ? visits[k] >> QUERY_SHIFT : 0;
            GLOBAL const Node *node = &bvh->nodes[visits[k] & ((1U << QUERY_SHIFT) - 1)];
            FOR_CHILDREN (first, node) {
                const Mask met = children_in(queries[number].positions, node, first) &
                                 filter_children(bvh, &queries[number], node, first) &
                                 children_met(kind, space, &queries[number], node, first);
                if (LANES > 1 || met)
                    queue_children(stack, &top, &leaves, number, node, first, met);
            }
            if (leaves.count >= LEAF_ROOM || (!top && k + 1 == visit_count))
                test_leaves(walker, kind, space, bvh, queries, &leaves);
        }
    }
}

#endif
