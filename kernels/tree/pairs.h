/* Pairs by tree or by sweep. Each entity of one set, of any method, is a probe into the other's
 * tree. Within a set it looks only at later positions, as a grid's entities do in their level.
 *
 * In:  both indexes, and an opened tally.
 * Out: the pairs that this worker's entities own, and their part of the tally. */
#ifndef NPR_TREE_PAIRS_H
#define NPR_TREE_PAIRS_H

#include "../shared/schedule.h"
#include "build.h"
#include "walk.h"

/* Makes probes of the entities in `team` that have to search, and returns how many they are. */
FUNCTION uint32_t open_entities(Probe *probes, Index own, Range team, Pass pass)
{
    const bool is_within = pass.side == SIDE_WITHIN;
    uint32_t count = 0;
    for (uint32_t first = team.begin; first < team.end; first += LANES) {
        const Shapes shapes = read_sorted(own.sorted, first);
        const Boxes boxes = boxes_of(space_of(own.plan), &shapes);
        const Uints rows = rows_at(own, first);
        for (uint32_t k = 0; k < min_uint(LANES, team.end - first); k++) {
            Probe *probe = &probes[TEAM > 1 ? count : 0];
            FOR_COMPONENTS (c) probe->at[c] = LANE(shapes.at[c], k);
            FOR_AXES (axis) {
                probe->low[axis] = LANE(boxes.low[axis], k);
                probe->high[axis] = LANE(boxes.high[axis], k);
            }
            probe->row = LANE(rows, k);
            probe->position = first + k;
            probe->mask = tag_of(own.tags, probe->row).mask;
            probe->group = tag_of(own.tags, probe->row).group;
            probe->positions = (Range){is_within && !pass.partial ? first + k + 1 : 0, UINT32_MAX};
            count +=
                !pass.partial || !own_is_always_i(pass, is_within) || is_in_pass(pass, probe->row);
        }
    }
    return count;
}

/* The positions are in the order of their low ends, so a probe's candidates are those that follow
 * it, up to the first that begins after it ends. */
OUTLINED void sweep_past(Walker *walker, const Tree *tree, const Probe *probes, uint32_t count,
                         GLOBAL const uint32_t *keys, uint32_t axis)
{
    Leaves leaves;
    leaves.count = 0;
    for (uint32_t k = 0; k < count; k++) {
        const Range later = {probes[k].positions.begin, valid_count_of(tree)};
        const uint32_t last_key = ordered_code(-float_below(-probes[k].high[axis]) + 0.0F);
        const uint32_t end = next_above(keys, 1, later, last_key);
        leaves.probe[leaves.count] = k;
        leaves.begin[leaves.count] = later.begin;
        leaves.end[leaves.count] = end;
        leaves.count += later.begin < end;
    }
    test_leaves(walker, ASK_PAIRS, space_of(tree->index.plan), tree, probes, &leaves);
}

OUTLINED void walk_for_pairs(Walker *walker, const Tree *tree, const Probe *probes, uint32_t count)
{
    walk_tree(walker, ASK_PAIRS, space_of(tree->index.plan), tree, probes, count);
}

/* Run by one worker before a walk. One that follows a grid's scan goes on with that scan's tally.
 */
FUNCTION void open_walk(Index first, Index second, Pass pass, GLOBAL Tally *tally)
{
    if (pass.if_wasteful != HAND_OVER) *tally = opening_tally(first, second, pass);
}

/* `keys` are the tree's first, for a sweep. Without them, or where an entity's partners need not
 * follow it, it walks the nodes. */
FUNCTION void find_pairs(Index own, const Tree *tree, Asking asking, GLOBAL const uint32_t *keys,
                         Output output)
{
    const Pass pass = output.pass;
    if (pass.if_wasteful == HAND_OVER && !output.tally->is_wasteful) return;
    const bool sweeps = keys && asking.sweep_axis != NO_AXIS && pass.side == SIDE_WITHIN &&
                        !pass.partial &&
                        !IS_PERIODIC_ON(space_of(own.plan), (int)asking.sweep_axis);
    const uint32_t count = own.plan->count - invalid_count(own);
    Walker walker;
    open_walker(&walker, output, (Filter){pass, own.tags, tree->index.tags});
    walker.hits.same_level = pass.side == SIDE_WITHIN;
    FOR_TURNS (first, count, TEAM) {
        Probe probes[TEAM];
        const uint32_t opened =
            open_entities(probes, own, (Range){first, min_uint(first + TEAM, count)}, pass);
        if (sweeps)
            sweep_past(&walker, tree, probes, opened, keys, asking.sweep_axis);
        else
            walk_for_pairs(&walker, tree, probes, opened);
        if (must_stop_walking(&walker)) goto stopped;
    }
stopped:
    close_walker(&walker);
}

#endif
