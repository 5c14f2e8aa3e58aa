/* A motion BVH. Its order and its nodes are those of an ordinary BVH of the swept AABBs. If its set
 * has displacements, each child then gets an AABB for the start of the step and one for the end.
 * Its entities stay inside the box that moves from the one to the other, so bodies that travel
 * together cost no more than if they stood still. */
#ifndef NPR_MOTION_BVH_H
#define NPR_MOTION_BVH_H

#include "../bvh/nodes.h"
#include "bodies.h"

/* Goes with the Node of the same number, which has the AABBs at the start. */
typedef struct {
    Real low[DIMS][FANOUT], high[DIMS][FANOUT];
    Real least_speed[FANOUT];
} NodeEnds;

/* Of a vector of children or of entities. */
typedef struct {
    Boxes start, end;
    Reals least_speed;
} Motions;

FUNCTION Motions motions_in_node(GLOBAL const Node *node, GLOBAL const NodeEnds *ends,
                                 uint32_t first)
{
    Motions motions;
    motions.start = boxes_in(node, first);
    FOR_AXES (axis) {
        motions.end.low[axis] = load_reals(ends->low[axis] + first);
        motions.end.high[axis] = load_reals(ends->high[axis] + first);
    }
    motions.least_speed = load_reals(ends->least_speed + first);
    return motions;
}

FUNCTION Boxes boxes_in_leaf(Sorted sorted, uint32_t position)
{
    const Shapes shapes = read_sorted(sorted, position);
    return boxes_of(0, &shapes);
}

/* `displacements` has a column for each axis, in the BVH's order. */
FUNCTION Motions motions_in_leaf(Sorted sorted, GLOBAL const Real *displacements, uint32_t position)
{
    Motions motions;
    motions.start = boxes_in_leaf(sorted, position);
    motions.least_speed = splat(0);
    FOR_AXES (axis) {
        const Reals move = load_reals(displacements + (size_t)axis * sorted.column + position);
        motions.end.low[axis] = motions.start.low[axis] + move;
        motions.end.high[axis] = motions.start.high[axis] + move;
        motions.least_speed = greater(magnitude(move), motions.least_speed);
    }
    return motions;
}

/* Before the build. Writes by row each entity's shape, its tag and its swept AABB, which is NaN if
 * the shape or the displacement is invalid. */
FUNCTION void sweep_bodies(IndexView index, const Bodies *bodies, uint32_t count,
                           GLOBAL Real *by_row, GLOBAL Tag *tags, GLOBAL Real *swept_boxes)
{
    const Range share = own_share(count);
    const size_t components = bodies->layout.is_boxes ? 2 * DIMS : DIMS + 1;
    FOR_MEMBERS (position, share) {
        const uint32_t row = row_at(index, position);
        GLOBAL const Real *numbers = numbers_of(bodies, position, row);
        for (size_t c = 0; c < components; c++)
            by_row[row * components + c] = numbers[c * bodies->layout.column];
        if (tags) tags[row] = index.tags[row];

        const Body body = body_at(bodies, position, row);
        const RoundedBox bounds = padded_bounds(&body.shape, 0);
        const bool is_sound =
            position < index.plan->valid_count && is_valid_displacement(body.displacement);
        GLOBAL Real *swept = swept_boxes + (size_t)row * COMPONENTS;
        FOR_AXES (axis) {
            const Real move = body.displacement[axis];
            swept[axis] = is_sound ? bounds.low[axis] + min_real(move, 0) : NAN;
            swept[DIMS + axis] = bounds.high[axis] + max_real(move, 0);
        }
    }
}

/* After the build. Puts each entity's AABB at the start in place of its swept one. */
FUNCTION void gather_motions(IndexView index, const Bodies *bodies, GLOBAL Real *displacements)
{
    const uint32_t count = index.plan->valid_count;
    const Range own = own_chunk(count);
    for (uint32_t first = own.begin; first < own.end; first += LANES) {
        Shapes starts;
        FOR_COMPONENTS (c) starts.at[c] = splat(0);
        for (uint32_t k = 0; k < min_uint(LANES, own.end - first); k++) {
            if (BATCH > 1)
                prefetch_body(bodies, row_at(index, min_uint(first + k + ROWS_AHEAD, count - 1)));
            const Body body = body_in_row(bodies, row_at(index, first + k));
            const RoundedBox bounds = padded_bounds(&body.shape, 0);
            FOR_AXES (axis) {
                LANE(starts.at[axis], k) = bounds.low[axis];
                LANE(starts.at[DIMS + axis], k) = bounds.high[axis];
                displacements[(size_t)axis * index.sorted.column + first + k] =
                    body.displacement[axis];
            }
        }
        write_sorted(index.sorted, first, &starts);
    }
}

FUNCTION void widen_boxes(Boxes *cover, Mask lanes, const Boxes *boxes)
{
    FOR_AXES (axis) {
        cover->low[axis] = least_of(lanes, boxes->low[axis], cover->low[axis]);
        cover->high[axis] = -least_of(lanes, -boxes->high[axis], -cover->high[axis]);
    }
}

/* Each lane bounds some of child k's own children or entities. */
FUNCTION Motions motions_under(const Build *build, GLOBAL const Node *node, uint32_t k,
                               GLOBAL const NodeEnds *ends, GLOBAL const Real *displacements)
{
    Motions cover;
    cover.least_speed = splat(INFINITY);
    FOR_AXES (axis) {
        cover.start.low[axis] = cover.end.low[axis] = splat(INFINITY);
        cover.start.high[axis] = cover.end.high[axis] = splat(-INFINITY);
    }
    const bool is_inner = node->inner >> k & 1;
    GLOBAL const Node *child = &build->nodes[node->child[k]];
    const uint32_t count = is_inner ? child->count : node->end[k] - node->begin[k];
    for (uint32_t first = 0; first < count; first += LANES) {
        const Motions motions =
            is_inner ? motions_in_node(child, ends + node->child[k], first)
                     : motions_in_leaf(build->sorted, displacements, node->begin[k] + first);
        const Mask lanes = first_lanes(count - first);
        widen_boxes(&cover.start, lanes, &motions.start);
        widen_boxes(&cover.end, lanes, &motions.end);
        cover.least_speed = least_of(lanes, motions.least_speed, cover.least_speed);
    }
    return cover;
}

/* The levels below this one have been fitted. */
OUTLINED void fit_level_motions(const Build *build, uint32_t level, GLOBAL NodeEnds *ends,
                                GLOBAL const Real *displacements)
{
    const Range nodes = nodes_of_level(build, level);
    const uint32_t children = (nodes.end - min_uint(nodes.begin, nodes.end)) * FANOUT;
    FOR_OWN_JOBS (c, children, 1) {
        GLOBAL Node *node = &build->nodes[nodes.begin + c / FANOUT];
        GLOBAL NodeEnds *end = &ends[nodes.begin + c / FANOUT];
        const uint32_t k = c % FANOUT;
        if (k >= node->count) continue;
        const Motions cover = motions_under(build, node, k, ends, displacements);
        FOR_AXES (axis) {
            node->low[axis][k] = least_lane(cover.start.low[axis]);
            node->high[axis][k] = -least_lane(-cover.start.high[axis]);
            end->low[axis][k] = least_lane(cover.end.low[axis]);
            end->high[axis][k] = -least_lane(-cover.end.high[axis]);
        }
        end->least_speed[k] = least_lane(cover.least_speed);
    }
}

#endif
