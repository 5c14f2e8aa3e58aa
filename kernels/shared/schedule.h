/* Who searches whom. Every level searches itself. Of two levels, either the coarse one's entities
 * descend into the fine grid, or the fine one's ascend into the coarse grid.
 *
 * Ascending costs each fine entity a few rows. Descending is far cheaper when the coarse entities
 * are few or out of reach, and ruinous when they are many and huge. One such entity can outweigh
 * all the others, so the cost of descending is summed over every entity, not estimated. */
#ifndef NPR_SCHEDULE_H
#define NPR_SCHEDULE_H

#include "grid.h"

#define ROW_COST 16.0F             /* In overlap tests. */
#define ASCENT_COST (4 * ROW_COST) /* For each fine entity. */
#define PARITY (1U << 21)          /* The stored cost of a descent as dear as the ascent. */

/* The tests and rows that it costs the group's share of `coarse` to search `fine`. */
FUNCTION float descent_cost(Sorted sorted, Range coarse, GLOBAL const Level *fine, float entities)
{
    Bounds bounds = bounds_of(fine);
    float per_cell = entities / (float)(fine->key_mask + 1);
    Floats cost = splat(0);
    FOR_GROUP_SHARE (position, coarse.begin, coarse.end) {
        Shapes shapes = read_sorted(sorted, position);
        Window window = window_of(fine, &bounds, &shapes);
        Floats rows = to_floats(window.span[1] + 1) * to_floats(window.span[2] + 1);
        Floats each = ROW_COST + to_floats(window.span[0] + 1) * per_cell;
        cost +=
            choose_floats(window.open & first_lanes(coarse.end - position), rows * each, splat(0));
    }
    float sum = 0;
    for (int k = 0; k < LANES; k++) sum += LANE(cost, k);
    return sum;
}

/* Adds what the entities in `share` would spend on descending to the plan's costs. There are at
 * most MAX_SHARES shares, so the sums cannot wrap. */
FUNCTION void weigh_descents(LOCAL uint32_t *scratch, GLOBAL Plan *plan, Sorted sorted,
                             GLOBAL const uint32_t *cell_starts, Range share)
{
    uint32_t levels =
        share.end > level_range(plan->levels, cell_starts).end ? plan->level_count : 0;
    for (uint32_t coarse = 1; coarse < levels; coarse++) {
        Range part = level_part(&plan->levels[coarse], cell_starts, share);
        for (uint32_t fine = 0; part.begin < part.end && fine < coarse; fine++) {
            Range range = level_range(&plan->levels[fine], cell_starts);
            float entities = max_float((float)(range.end - range.begin), 1);
            float cost = descent_cost(sorted, part, &plan->levels[fine], entities);
            float ratio = min_float(cost / (entities * ASCENT_COST), 1);
            uint32_t sum = group_sum(scratch, (uint32_t)(ratio * PARITY));
            if (member() == 0) shared_add(&plan->descent_cost[coarse][fine], min_uint(sum, PARITY));
        }
    }
}

/* The levels that one level's entities search. */
FUNCTION uint32_t targets_of(GLOBAL const Plan *plan, uint32_t own, uint32_t occupied)
{
    uint32_t targets = 1U << own;
    for (uint32_t others = occupied & ~targets; others; others &= others - 1) {
        uint32_t other = lowest_bit(others);
        bool descends = plan->descent_cost[max_uint(own, other)][min_uint(own, other)] < PARITY;
        if (descends == (own > other)) targets |= 1U << other;
    }
    return targets;
}

/* Run by one group before each scan: sets every level's targets and clears the tally. A frame that
 * has failed gets no targets, so it costs nothing more. */
FUNCTION void schedule_scan(LOCAL uint32_t *scratch, GLOBAL Plan *plan,
                            GLOBAL const uint32_t *cell_starts, Pass pass, GLOBAL Tally *tally)
{
    uint32_t occupied = 0;
    for (uint32_t level = member(); level < plan->level_count; level += GROUP_SIZE) {
        Range range = level_range(&plan->levels[level], cell_starts);
        occupied |= (uint32_t)(range.begin < range.end) << level;
    }
    occupied = group_sum(scratch, occupied);
    bool failed = plan->first_fault != NO_FAULT && !pass.skip_invalid;
    for (uint32_t level = member(); level < plan->level_count; level += GROUP_SIZE) {
        plan->levels[level].targets = failed ? 0 : targets_of(plan, level, occupied);
    }
    if (member() == 0) {
        *tally =
            (Tally){.first_fault = plan->first_fault, .valid_count = cell_starts[plan->key_count]};
    }
}

#endif
