/* Neighbour scan, the beginning: from a vector of entities at a time to the rows of their windows.
 *
 * In:  the sorted shapes, their rows, the cell starts and the scheduled plan.
 * Out: the pairs that a share of the entities own, and their part of the tally. */
#ifndef NPR_SCAN_H
#define NPR_SCAN_H

#include "runs.h"

/* Queues one row of each window in `mask`, unless it lies wholly before `least_key`. */
FUNCTION void queue_row(Scanner *scanner, GLOBAL const Level *level, const Window *window,
                        Uints first, Mask mask, Uints owners, Uints least_key)
{
    Uints last = first + window->span[0];
    Uints table_last = splat_uint(level->key_mask);
    Mask wrapping = mask & ~at_most_uint(last, table_last);
    queue_runs(scanner, mask & at_most_uint(least_key, last), owners, level->first_key + first,
               level->first_key + lesser_uint(last, table_last));
    if (wrapping) {
        queue_runs(scanner, wrapping, owners, splat_uint(level->first_key),
                   level->first_key + (last & table_last));
    }
}

/* Each of the entities at `positions` against the level `target`. */
OUTLINED void scan_level(Scanner *scanner, Range positions, GLOBAL const Level *target)
{
    const Pass pass = scanner->hits.output.pass;
    const Bounds bounds = bounds_of(target);
    for (uint32_t position = positions.begin; position < positions.end; position += LANES) {
        Mask searching = first_lanes(positions.end - position);
        if (pass.partial && scanner->hits.same_level) {
            Uints past_first = load_uints(scanner->index.rows + position) - pass.first_row;
            searching &= at_most_uint(past_first, splat_uint(pass.end_row - pass.first_row - 1));
            if (!searching) continue;
        }
        Shapes shapes = read_sorted(scanner->index.sorted, position);
        Window window = window_of(target, &bounds, &shapes);
        Uints owners = position + lane_numbers();
        Uints least_key = scanner->hits.same_level && !pass.partial ? key_in_level(target, &shapes)
                                                                    : splat_uint(0);

        Mask in_layer = searching & window.open;
        for (uint32_t z = 0; in_layer; z++) {
            Mask in_row = in_layer;
            for (uint32_t y = 0; in_row; y++) {
                queue_row(scanner, target, &window, row_key(target, &window, y, z), in_row, owners,
                          least_key);
                in_row &= at_most_uint(splat_uint(y + 1), window.span[1]);
            }
            in_layer &= at_most_uint(splat_uint(z + 1), window.span[2]);
        }
    }
    finish_runs(scanner);
}

FUNCTION void scan_share(GLOBAL const Plan *plan, Index index, Range share, Output output)
{
    Scanner scanner;
    scanner.index = index;
    scanner.hits.output = output;
    scanner.tests = scanner.hits.pairs = 0;
    scanner.hits.count = scanner.hits.end_slot = scanner.queued = 0;
    for (uint32_t own = 0; own < plan->level_count; own++) {
        Range part = level_part(&plan->levels[own], index.cell_starts, share);
        if (part.begin >= part.end) continue;
        for (uint32_t targets = plan->levels[own].targets; targets; targets &= targets - 1) {
            scanner.hits.same_level = lowest_bit(targets) == own;
            scan_level(&scanner, part, &plan->levels[lowest_bit(targets)]);
        }
    }
    add_wide(&output.tally->pairs, scanner.hits.pairs);
    add_wide(&output.tally->tests, scanner.tests);
}

#endif
