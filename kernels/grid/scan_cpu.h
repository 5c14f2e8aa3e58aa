/* A CPU's scan of a grid: from a vector of entities at a time to the lines of their stencils.
 *
 * In:  the sorted shapes, their rows, the cell starts and the scheduled plan.
 * Out: the pairs of a share of the entities, in the sink, and their counts. */
#ifndef NPR_SCAN_CPU_H
#define NPR_SCAN_CPU_H

#include "runs_cpu.h"

/* Queues one line of each stencil in `mask`, unless it lies wholly before `least_key`. */
FUNCTION void queue_line(Scanner *scanner, GLOBAL const Level *level, const Stencil *stencil,
                         Uints first, Mask mask, Uints owners, Uints least_key)
{
    Uints last = first + stencil->span[0];
    Uints table_last = splat_uint(level->key_mask);
    Mask wrapping = mask & ~at_most_uint(last, table_last);
    queue_runs(scanner, mask & at_most_uint(least_key, last), owners, level->first_key + first,
               level->first_key + lesser_uint(last, table_last));
    if (wrapping) {
        queue_runs(scanner, wrapping, owners, splat_uint(level->first_key),
                   level->first_key + (last & table_last));
    }
}

FUNCTION void queue_stencil(Scanner *scanner, GLOBAL const Level *level, const Stencil *stencil,
                            Mask searching, Uints owners, Uints least_key)
{
    Mask in_layer = searching & stencil->open;
    for (uint32_t z = 0; in_layer; z++) {
        Mask in_line = in_layer;
        for (uint32_t y = 0; in_line; y++) {
            queue_line(scanner, level, stencil, line_key(level, stencil, y, z), in_line, owners,
                       least_key);
            in_line &= at_most_uint(splat_uint(y + 1), stencil->span[1]);
        }
        in_layer &= at_most_uint(splat_uint(z + 1), stencil->span[2]);
    }
}

/* Each of the entities at `positions`, which are of one level, against the level `target`. */
OUTLINED void scan_level(Scanner *scanner, Range positions, GLOBAL const Level *target)
{
    const Pass pass = scanner->hits.sink.pass;
    const bool same_level = scanner->hits.same_level;
    const InSpace space = space_of(scanner->own.plan);
    const bool may_share = stencils_may_share(space, target);
    const Bounds bounds = bounds_of(target);
    for (uint32_t position = positions.begin; position < positions.end; position += LANES) {
        if (scanner->hits.is_stopped) break;
        Mask searching = first_lanes(positions.end - position);
        Uints rows = load_uints(scanner->own.rows + position);
        if (pass.partial && own_is_always_i(pass, same_level)) {
            searching &=
                at_most_uint(rows - pass.first_row, splat_uint(pass.end_row - pass.first_row - 1));
            if (!searching) continue;
        }
        Shapes proxies = proxies_of(space, read_sorted(scanner->own.sorted, position));
        Uints shift = group_shifts(scanner->own.tags, rows, searching);
        Uints least_key =
            same_level && !pass.partial ? key_in_level(target, &proxies, shift) : splat_uint(0);
        const QueryBounds query = query_bounds_of(space, &bounds, proxies, searching);
        FOR_SUBSETS (faces, query.faces) {
            const Mask lanes = searching & lanes_crossing(&query, faces);
            if (!lanes) continue;
            if (may_share) require_faces(scanner, query.faces ? faces : ANY_FACES);
            Stencil stencil = stencil_across(space, target, &bounds, &query, faces, shift);
            queue_stencil(scanner, target, &stencil, lanes, position + lane_numbers(), least_key);
        }
    }
    finish_runs(scanner);
    scanner->faces = ANY_FACES;
}

FUNCTION void scan_share(Scanner *scanner, Range share)
{
    GLOBAL const Plan *plan = scanner->own.plan;
    for (uint32_t k = 0; k < plan->level_count; k++) {
        Range part = level_part(&plan->levels[k], scanner->own.cell_starts, share);
        if (part.begin >= part.end) continue;
        for (uint32_t targets = plan->levels[k].targets; targets; targets &= targets - 1) {
            const uint32_t target = lowest_bit(targets);
            scanner->hits.same_level = scanner->hits.sink.pass.side == SIDE_WITHIN && target == k;
            scan_level(scanner, part, &scanner->other.plan->levels[target]);
        }
    }
}

#endif
