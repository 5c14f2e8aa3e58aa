/* The nodes of a BVH, and the AABBs in them. These bound proxies (geometry/proxies.h), so in a
 * periodic world their coordinates run along the normals of the cell's faces. */
#ifndef NPR_BOXES_H
#define NPR_BOXES_H

#include "../grid/index_view.h"
#include "bvh_records.h"

typedef struct {
    Reals low[DIMS], high[DIMS];
} Boxes;

/* Each child is a range of sorted positions: another node, or else a leaf. */
typedef struct {
    Real low[DIMS][FANOUT], high[DIMS][FANOUT];
    Real inset[FANOUT]; /* No centre is nearer than this to a side of the box. */
    uint32_t begin[FANOUT], end[FANOUT];
    uint32_t child[FANOUT];
    uint32_t least_row[FANOUT];
    uint32_t categories[FANOUT], least_group[FANOUT], greatest_group[FANOUT];
    Range positions;
    uint32_t count;
    Mask inner;                     /* The children that are nodes. */
    Mask same_centres, same_shapes; /* The children whose two or more entities all coincide. */
    uint32_t unused[FANOUT - 6];
} Node;

#define FOR_CHILDREN(first, node)                                                                  \
    for (uint32_t(first) = 0; (first) < (LANES == FANOUT ? FANOUT : (node)->count);                \
         (first) += LANES)

FUNCTION Boxes boxes_in(GLOBAL const Node *node, uint32_t first)
{
    Boxes boxes;
    FOR_AXES (axis) {
        boxes.low[axis] = load_reals(node->low[axis] + first);
        boxes.high[axis] = load_reals(node->high[axis] + first);
    }
    return boxes;
}

#define ROUNDING FOR_PRECISION(0x1p-22F, 0x1p-51) /* Of a few steps together. */

/* The shapes' AABBs, rounded outwards, and with room for spheres that the rule pairs if apart. */
FUNCTION Boxes boxes_of(InSpace space, const Shapes *shapes)
{
    const Shapes proxies = proxies_of(space, *shapes);
    Boxes boxes;
    FOR_AXES (axis) {
        boxes.low[axis] = proxies.at[axis];
        boxes.high[axis] = proxies.at[MAX_CORNER(axis)];
        if (BOXES) continue;
        const Reals radius =
            proxies.at[RADIUS] * splat((reach_is_max(space) ? 2.0F : 1.0F) * INFLATION);
        const Reals reach = radius + magnitude(proxies.at[axis]) * ROUNDING;
        boxes.low[axis] -= reach;
        boxes.high[axis] += reach;
    }
    return boxes;
}

/* A lower bound on the minimum-image gap between two intervals on periodic axis k. So one traversal
 * finds all that a query meets, however large it is, and nothing twice. */
FUNCTION Reals periodic_gap(InSpace space, int k, Reals low, Reals high, Real from, Real to)
{
    const Reals apart = (low + high - splat(from + to)) * 0.5F;
    const Reals periods = rounded(apart * splat(space->inverse_widths[k]));
    const Reals magnitudes =
        magnitude(low) + magnitude(high) + magnitude(splat(from)) + magnitude(splat(to));
    return magnitude(apart - periods * splat(space->widths[k])) -
           (high - low + splat(to - from)) * 0.5F - magnitudes * (2 * ROUNDING);
}

/* A macro, so that the static analyzer sees that it guards `space` deep in a traversal. */
#define IS_PERIODIC_ON(space, axis) ((space) && has_axis((space)->periodic, axis))

#endif
