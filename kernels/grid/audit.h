/* The audit: an estimate, before a grid's scan, of the overlap tests that it would waste. Some
 * scenes suit no cubic cells, such as long thin boxes, and are better left to a BVH.
 *
 * Each of a sample of the entities draws one line of cells from each of its stencils. The line's
 * length estimates the stencil's tests, and a few of its candidates tell how many of those hit.
 * Only the first lane of a vector is used. The estimate only ever affects speed. */
#ifndef NPR_AUDIT_H
#define NPR_AUDIT_H

#include "index_view.h"

#define DRAWN_CANDIDATES 16U
#define LIGHT_STENCIL 64.0F /* In tests. A lighter stencil counts as no waste. */
#define LEAST_DRAWN 2U      /* Entities from each level. */
#define WASTE_UNITS 256     /* To the limit on waste. Groups sum only whole numbers. */
#define MOST_WASTE 0x1p20F  /* Of one member, in those units, so that no sum wraps. */

typedef struct {
    Shapes shape;
    Tag tag;
    uint32_t random;
} Drawn;

/* True if a BVH would have to test the two as well. */
FUNCTION bool is_hit(const Drawn *drawn, IndexView other, uint32_t position)
{
    const Shapes shape = read_sorted(other.sorted, position);
    const Tag tag = tag_of(other.tags, LANE(rows_at(other, position), 0));
    return tag.group == drawn->tag.group && tag.category & drawn->tag.mask &&
           overlap(space_of(other.plan), &drawn->shape, &shape) & 1;
}

/* The stencil's tests from `least_position` on, less BEARABLE_TESTS_PER_PAIR for each hit. Where
 * stencils may share keys, a hit needs a second test that costs more, so it earns none. */
FUNCTION float waste_in_stencil(const Drawn *drawn, IndexView other, GLOBAL const Level *level,
                                const Stencil *stencil, uint32_t least_position, bool may_share)
{
    const uint32_t in_y = LANE(stencil->span[1], 0) + 1;
    const uint32_t in_z = LANE(stencil->span[2], 0) + 1;
    const uint32_t first =
        LANE(line_key(level, stencil, drawn->random % in_y, drawn->random / in_y % in_z), 0);
    const uint32_t last = first + LANE(stencil->span[0], 0);
    GLOBAL const uint32_t *starts = other.cell_starts + level->first_key;
    const uint32_t entities = starts[level->key_mask + 1] - starts[0];
    const uint32_t length = starts[(last & level->key_mask) + 1] - starts[first] +
                            (last > level->key_mask ? entities : 0);
    const float tests = (float)in_y * (float)in_z * (float)length;
    if (tests <= LIGHT_STENCIL) return 0;

    float waste = 0;
    for (uint32_t k = 0; k < DRAWN_CANDIDATES; k++) {
        uint32_t position = starts[first] + draw_below(drawn->random + k, length);
        if (position - starts[0] >= entities) position -= entities;
        if (position < least_position) continue;
        waste += !may_share && is_hit(drawn, other, position) ? 1 - BEARABLE_TESTS_PER_PAIR : 1;
    }
    return tests * waste / DRAWN_CANDIDATES;
}

OUTLINED float waste_of_entity(IndexView own, uint32_t level, uint32_t position, IndexView other,
                               uint32_t side)
{
    const InSpace space = space_of(own.plan);
    const Uints rows = rows_at(own, position);
    const Drawn drawn = {read_sorted(own.sorted, position), tag_of(own.tags, LANE(rows, 0)),
                         scramble(position + GOLDEN)};
    const Shapes proxies = proxies_of(space, drawn.shape);
    const Uints shift = group_shifts(own.tags, rows, 1);
    float waste = 0;
    for (uint32_t targets = own.plan->levels[level].targets; targets; targets &= targets - 1) {
        GLOBAL const Level *target = &other.plan->levels[lowest_bit(targets)];
        const uint32_t least =
            side == SIDE_WITHIN && lowest_bit(targets) == level ? position + 1 : 0;
        const Bounds bounds = bounds_of(target);
        const QueryBounds query = query_bounds_of(space, &bounds, proxies, 1);
        const bool may_share = query.faces && !has_own_keys(target, &bounds);
        FOR_SUBSETS (faces, query.faces) {
            const Stencil stencil = stencil_across(space, target, &bounds, &query, faces, shift);
            if (stencil.open & 1)
                waste += waste_in_stencil(&drawn, other, target, &stencil, least, may_share);
        }
    }
    return waste;
}

/* This member's part of what the entities of `own` waste, of which one in `spacing` is drawn. */
FUNCTION float waste_of_set(IndexView own, IndexView other, uint32_t side, uint32_t spacing)
{
    float waste = 0;
    uint32_t dealt = 0; /* Draws are dealt round the members, across all levels. */
    for (uint32_t level = 0; level < own.plan->level_count; level++) {
        if (!own.plan->levels[level].targets) continue;
        const Range positions = positions_of(own, level);
        const uint32_t entities = positions.end - positions.begin;
        const uint32_t count = min_uint(entities / spacing + LEAST_DRAWN, entities);
        const uint32_t step = entities / count;
        for (uint32_t k = (member() - dealt) % GROUP_SIZE; k < count; k += GROUP_SIZE) {
            const uint32_t position = positions.begin + k * step + draw_below(k, step);
            waste += (float)step * waste_of_entity(own, level, position, other, side);
        }
        dealt += count;
    }
    return waste;
}

/* Run by one group, once the levels have their targets. False if `spacing` is zero. */
FUNCTION bool is_wasteful(LOCAL uint32_t *scratch, IndexView first, IndexView second, uint32_t side,
                          uint32_t spacing)
{
    const bool has_second = side != SIDE_WITHIN;
    float waste = spacing ? waste_of_set(first, second, side, spacing) : 0;
    if (spacing && has_second) waste += waste_of_set(second, first, SIDE_SECOND, spacing);
    const float entities = (float)first.plan->count + (float)(has_second ? second.plan->count : 0);
    const float units = waste * WASTE_UNITS / (BEARABLE_TESTS_EACH * max_float(entities, 1));
    const int32_t own = (int32_t)max_float(min_float(units, MOST_WASTE), -MOST_WASTE);
    return (int32_t)group_sum(scratch, (uint32_t)own) > WASTE_UNITS;
}

#endif
