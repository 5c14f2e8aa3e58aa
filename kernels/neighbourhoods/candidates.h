/* The ranges of candidates for one entity's neighbourhood: the lines of its stencils in every level
 * of a grid, or the leaves of a BVH that it meets. */
#ifndef NPR_CANDIDATES_H
#define NPR_CANDIDATES_H

#include "../bvh/bvh_pairs.h"
#include "neighbourhood.h"

/* A bit for each level that has entities. */
FUNCTION uint32_t levels_in(IndexView index)
{
    uint32_t levels = 0;
    for (uint32_t level = 0; level < index.plan->level_count; level++)
        levels |= (uint32_t)(entities_of(index, level) > 0) << level;
    return levels;
}

FUNCTION void test_stencil(Neighbourhood *own, GLOBAL const Level *level, const Stencil *stencil)
{
    if (!(stencil->open & 1)) return;
    GLOBAL const uint32_t *starts = own->other.cell_starts + level->first_key;
    const uint32_t keys = level->key_mask + 1;
    for (uint32_t z = 0; z <= LANE(stencil->span[2], 0); z++) {
        for (uint32_t y = 0; y <= LANE(stencil->span[1], 0); y++) {
            uint32_t first = LANE(line_key(level, stencil, y, z), 0);
            for (uint32_t end = first + LANE(stencil->span[0], 0) + 1;; end -= keys, first = 0) {
                test_range(own, starts[first], starts[min_uint(end, keys)]);
                if (end <= keys) break; /* Or else the line wraps round. */
            }
        }
    }
}

OUTLINED void test_stencils(Neighbourhood *own)
{
    const InSpace space = space_of(own->other.plan);
    const Shapes proxies = proxies_of(space, own->shape);
    const Uints shift = splat_uint(scramble(own->tag.group));
    for (uint32_t levels = own->levels; levels; levels &= levels - 1) {
        GLOBAL const Level *level = &own->other.plan->levels[lowest_bit(levels)];
        const Bounds bounds = bounds_of(level);
        const QueryBounds query = query_bounds_of(space, &bounds, proxies, 1);
        const bool may_share = query.faces && stencils_may_share(space, level);
        FOR_SUBSETS (faces, query.faces) {
            const Stencil stencil = stencil_across(space, level, &bounds, &query, faces, shift);
            own->faces = may_share ? faces : ANY_FACES;
            test_stencil(own, level, &stencil);
        }
    }
    own->faces = ANY_FACES;
}

OUTLINED void test_bvh(Neighbourhood *own, GLOBAL const Node *nodes)
{
    const InSpace space = space_of(own->other.plan);
    const Bvh bvh = {own->other, nodes, 0, 0};
    const Boxes boxes = boxes_of(space, &own->shape);
    Query query;
    FOR_COMPONENTS (c) query.at[c] = LANE(own->shape.at[c], 0);
    FOR_AXES (axis) {
        query.low[axis] = LANE(boxes.low[axis], 0);
        query.high[axis] = LANE(boxes.high[axis], 0);
    }
    query.mask = own->tag.mask;
    query.group = own->tag.group;
    query.positions = (Range){own->least_position, UINT32_MAX};
    uint32_t stack[MAX_DEPTH * FANOUT];
    stack[0] = 0;
    for (uint32_t top = may_find(&bvh, &query); top;) {
        GLOBAL const Node *node = &nodes[stack[--top]];
        FOR_CHILDREN (first, node) {
            Mask met = children_in(query.positions, node, first) &
                       filter_children(&bvh, &query, node, first) &
                       children_met(QUERY_PAIRS, space, &query, node, first);
            for (; met; met &= met - 1) {
                const uint32_t child = first + lowest_bit(met);
                if (node->inner >> child & 1)
                    stack[top++] = node->child[child];
                else
                    test_range(own, node->begin[child], node->end[child]);
            }
        }
    }
}

#endif
