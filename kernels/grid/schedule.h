/* Which levels of a hierarchical grid search which. Within a set, every level searches itself. Of
 * two levels, in one set or two, either the coarse one's entities descend into the fine grid, or
 * the fine one's ascend into the coarse grid.
 *
 * Ascending costs each fine entity a few lines of cells. Descending is far cheaper when the
 * coarse entities are few or out of reach, and ruinous when they are many and huge. One such entity
 * can outweigh all the others, so the cost of descending is summed over all, not estimated. */
#ifndef NPR_SCHEDULE_H
#define NPR_SCHEDULE_H

#include "audit.h"

#define LEVEL_PAIRS (MAX_LEVELS * MAX_LEVELS)
#define LINE_COST 16.0F             /* In overlap tests. */
#define ASCENT_COST (4 * LINE_COST) /* For each fine entity. */
#define PARITY (1U << 21)           /* The stored cost of a descent as dear as the ascent. */

FUNCTION void clear_descent_costs(GLOBAL Plan *plan, uint32_t levels)
{
    for (uint32_t k = member(); k < levels * MAX_LEVELS; k += GROUP_SIZE)
        plan->descent_cost[k / MAX_LEVELS][k % MAX_LEVELS] = 0;
}

FUNCTION uint32_t entities_of(IndexView index, uint32_t level)
{
    Range range = positions_of(index, level);
    return range.end - range.begin;
}

/* Of two different levels, exactly one is coarser, whichever side searches. */
FUNCTION bool is_coarser(IndexView own, uint32_t level, IndexView other, uint32_t than,
                         uint32_t side)
{
    float a = own.plan->levels[level].ceiling;
    float b = other.plan->levels[than].ceiling;
    return a > b || (a == b && side == SIDE_FIRST);
}

/* Where the fine entities are far fewer, they ascend in less time than weighing would take. */
FUNCTION bool may_descend(IndexView own, uint32_t coarse, IndexView other, uint32_t fine)
{
    return entities_of(own, coarse) / 8 < entities_of(other, fine);
}

/* The tests and lines that it costs this member's share of `coarse` to search `fine`. */
FUNCTION float descent_cost(IndexView own, Range coarse, GLOBAL const Level *fine, float entities)
{
    const InSpace space = space_of(own.plan);
    Bounds bounds = bounds_of(fine);
    float per_cell = entities / (float)(fine->key_mask + 1);
    Reals cost = splat(0);
    FOR_GROUP_SHARE (position, coarse.begin, coarse.end) {
        const Mask lanes = first_lanes(coarse.end - position);
        const QueryBounds query = query_bounds_of(
            space, &bounds, proxies_of(space, read_sorted(own.sorted, position)), lanes);
        FOR_SUBSETS (faces, query.faces) {
            Stencil stencil = stencil_across(space, fine, &bounds, &query, faces, splat_uint(0));
            Reals lines = to_reals(stencil.span[1] + 1) * to_reals(stencil.span[2] + 1);
            Reals each = LINE_COST + to_reals(stencil.span[0] + 1) * per_cell;
            cost += choose_reals(stencil.open & lanes, lines * each, splat(0));
        }
    }
    float sum = 0;
    for (int k = 0; k < LANES; k++) sum += (float)LANE(cost, k);
    return sum;
}

/* Adds one member's part of the costs of a coarse level's descents. */
FUNCTION void weigh_level(LOCAL uint32_t *costs, IndexView own, uint32_t coarse, Range part,
                          IndexView other, uint32_t side)
{
    for (uint32_t fine = 0; fine < other.plan->level_count; fine++) {
        if (!is_coarser(own, coarse, other, fine, side)) break;
        if (!may_descend(own, coarse, other, fine)) continue;
        float entities = (float)entities_of(other, fine);
        float cost = descent_cost(own, part, &other.plan->levels[fine], entities);
        fetch_add(&costs[fine], (uint32_t)(min_float(cost / (entities * ASCENT_COST), 1) * PARITY));
    }
}

/* Adds what the entities in `share` would spend on descending to their plan's costs. `costs` is
 * room for the group's sums. There are at most MAX_SHARES shares, so nothing can wrap. */
FUNCTION void weigh_descents(LOCAL uint32_t *costs, IndexView own, IndexView other, uint32_t side,
                             Range share)
{
    const bool all_finest = side == SIDE_WITHIN && share.end <= positions_of(own, 0).end;
    const uint32_t levels = all_finest ? 0 : own.plan->level_count;
    for (uint32_t k = member(); k < levels * MAX_LEVELS; k += GROUP_SIZE) costs[k] = 0;
    group_wait();
    for (uint32_t coarse = 0; coarse < levels; coarse++) {
        Range part = level_part(&own.plan->levels[coarse], own.cell_starts, share);
        if (part.begin + member() < part.end)
            weigh_level(costs + coarse * MAX_LEVELS, own, coarse, part, other, side);
    }
    group_wait();
    for (uint32_t k = member(); k < levels * MAX_LEVELS; k += GROUP_SIZE) {
        if (!costs[k]) continue;
        fetch_add(&own.plan->descent_cost[k / MAX_LEVELS][k % MAX_LEVELS],
                  min_uint(costs[k], PARITY));
    }
}

FUNCTION bool descends(IndexView own, uint32_t coarse, IndexView other, uint32_t fine)
{
    return may_descend(own, coarse, other, fine) && own.plan->descent_cost[coarse][fine] < PARITY;
}

/* False if two levels of spheres are out of reach as wholes. Stencils tell that only where some one
 * axis parts them. */
FUNCTION bool levels_may_meet(InSpace space, GLOBAL const Level *own, GLOBAL const Level *other)
{
    if (BOXES || (space && space->periodic)) return true;
    const Bounds a = bounds_of(own);
    const Bounds b = bounds_of(other);
    const float reach =
        reach_is_max(space) ? 2 * max_float(a.extent[0], b.extent[0]) : a.extent[0] + b.extent[0];
    float squares = 0;
    FOR_AXES (k) {
        const float gap = max_float(max_float(a.low[k] - b.high[k], b.low[k] - a.high[k]), 0);
        squares += gap * gap;
    }
    return squares <= reach * reach * SQUARES_INFLATION + LEAST_SIDE;
}

FUNCTION bool searches(IndexView own, uint32_t level, IndexView other, uint32_t target,
                       uint32_t side)
{
    if (side == SIDE_WITHIN && level == target) return true;
    if (!levels_may_meet(space_of(own.plan), &own.plan->levels[level], &other.plan->levels[target]))
        return false;
    return is_coarser(own, level, other, target, side) ? descends(own, level, other, target)
                                                       : !descends(other, target, own, level);
}

FUNCTION uint32_t occupied_levels(LOCAL uint32_t *scratch, IndexView index)
{
    uint32_t occupied = 0;
    for (uint32_t level = member(); level < index.plan->level_count; level += GROUP_SIZE)
        occupied |= (uint32_t)(entities_of(index, level) > 0) << level;
    return group_sum(scratch, occupied);
}

/* Each level of `own` that has entities picks from the `candidates` of `other`. */
FUNCTION void choose_targets(IndexView own, IndexView other, uint32_t side, bool takes_all,
                             uint32_t candidates)
{
    for (uint32_t level = member(); level < own.plan->level_count; level += GROUP_SIZE) {
        uint32_t targets = 0;
        for (uint32_t left = entities_of(own, level) ? candidates : 0; left; left &= left - 1) {
            uint32_t target = lowest_bit(left);
            targets |= (uint32_t)(takes_all || searches(own, level, other, target, side)) << target;
        }
        own.plan->levels[level].targets = targets;
    }
}

FUNCTION uint32_t invalid_count(IndexView index)
{
    return index.plan->count - index.plan->valid_count;
}

FUNCTION Counters opening_counters(IndexView first, IndexView second, Pass pass)
{
    Counters counters = {.skipped = invalid_count(first),
                         .faults = {first.plan->first_fault, NO_FAULT},
                         .repeated_ids = {NO_ROW, NO_ROW},
                         .overreach = {first.plan->overreach, NO_OVERREACH}};
    if (pass.side != SIDE_WITHIN) {
        counters.faults[1] = second.plan->first_fault;
        counters.overreach[1] = second.plan->overreach;
        counters.skipped += invalid_count(second);
    }
    judge_entities(&counters, pass);
    return counters;
}

/* Spheres of one class of sizes cannot crowd a cell without making pairs, so a set of those needs
 * no audit, unless its stencils share keys. */
FUNCTION bool suits_a_grid(GLOBAL const Plan *plan, uint32_t occupied)
{
    if (BOXES || count_bits(occupied) != 1) return false;
    const InSpace space = space_of(plan);
    GLOBAL const Level *level = &plan->levels[lowest_bit(occupied)];
    return !space || !space->periodic || !stencils_may_share(space, level);
}

FUNCTION void clear_targets(GLOBAL Plan *plan)
{
    for (uint32_t level = member(); level < plan->level_count; level += GROUP_SIZE)
        plan->levels[level].targets = 0;
}

/* Run by one group before each scan: sets every level's targets, clears the costs for the next
 * weighing, and opens the counters. A scan that has failed, or that leaves its work to a BVH, gets
 * no targets, so it costs nothing more. */
FUNCTION void schedule_scan(LOCAL uint32_t *scratch, IndexView first, IndexView second, Pass pass,
                            GLOBAL Counters *counters)
{
    const uint32_t in_first = occupied_levels(scratch, first);
    const uint32_t in_second = occupied_levels(scratch, second);
    const Counters opening = opening_counters(first, second, pass);
    if (member() == 0) *counters = opening;
    choose_targets(first, second, pass.side, pass.is_directed, opening.status ? 0 : in_second);
    if (pass.side != SIDE_WITHIN)
        choose_targets(second, first, SIDE_SECOND, false,
                       opening.status || pass.is_directed ? 0 : in_first);
    group_wait_for_global();
    const bool is_safe = pass.side == SIDE_WITHIN && suits_a_grid(first.plan, in_first);
    const bool wastes =
        is_wasteful(scratch, first, second, pass.side, is_safe ? 0 : pass.audit_spacing);
    group_wait_for_global();
    if (wastes && pass.if_wasteful != GO_ON) {
        clear_targets(first.plan);
        clear_targets(second.plan);
    }
    clear_descent_costs(first.plan, first.plan->level_count);
    clear_descent_costs(second.plan, pass.side == SIDE_WITHIN ? 0 : second.plan->level_count);
    if (member() > 0 || !wastes) return;
    counters->is_wasteful = true;
    if (pass.if_wasteful == GIVE_UP) counters->status = STATUS_CAPACITY;
}

#endif
