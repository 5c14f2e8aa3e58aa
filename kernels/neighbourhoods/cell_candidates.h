/* The candidates that the entities of one cell have in common, for a CPU. They are picked from the
 * stencils of the box around those entities, and packed into whole vectors. Each entity then tests
 * them in one loop, with no lines to find and no lanes left empty. */
#ifndef NPR_CELL_CANDIDATES_H
#define NPR_CELL_CANDIDATES_H

#include "../grid/index_view.h"
#include "neighbour_list.h"

#define CELL_ROOM (LANES > 1 ? 768 : 1)
#define MOST_LOOKED_AT (4 * CELL_ROOM)
#define MOST_LINES 64

typedef struct {
    uint32_t count, looked_at;
    Reals at[COMPONENTS][CELL_ROOM / LANES + 2];
    Uints rows[CELL_ROOM / LANES + 2];
} CellCandidates;

/* The least and the greatest of each component of some proxies, in every lane. Both have the
 * greatest radius. */
typedef struct {
    Shapes least, most;
} Hull;

FUNCTION Hull hull_of(IndexView index, Range positions)
{
    Hull hull;
    FOR_COMPONENTS (c) hull.least.at[c] = hull.most.at[c] = splat(INFINITY);
    for (uint32_t position = positions.begin; position < positions.end; position += LANES) {
        const Shapes proxies =
            proxies_of(space_of(index.plan), read_sorted(index.sorted, position));
        const Mask lanes = first_lanes(positions.end - position);
        FOR_COMPONENTS (c) {
            const Reals values = choose_reals(lanes, proxies.at[c], splat(LANE(proxies.at[c], 0)));
            hull.least.at[c] = lesser(values, hull.least.at[c]);
            hull.most.at[c] = lesser(-values, hull.most.at[c]);
        }
    }
    FOR_COMPONENTS (c) {
        hull.most.at[c] = splat(-least_lane(hull.most.at[c]));
        hull.least.at[c] =
            !BOXES && c == RADIUS ? hull.most.at[c] : splat(least_lane(hull.least.at[c]));
    }
    return hull;
}

/* In the plain space, the rule itself decides, with the hull's nearest point. Rounding is
 * monotonic, so no entity in the hull can do better. */
FUNCTION Mask may_meet(InSpace space, const Hull *hull, const Interval *reached, Shapes others)
{
    if (!BOXES && !space) {
        Shapes nearest = hull->most;
        FOR_AXES (k)
            nearest.at[k] = lesser(greater(others.at[k], hull->least.at[k]), nearest.at[k]);
        return overlap_at(false, &nearest, &others, 0);
    }
    const Shapes proxies = proxies_of(space, others);
    Mask within = ALL_LANES;
    FOR_AXES (k)
        within &= at_most(reached[k].low, proxies.at[k]) & at_most(proxies.at[k], reached[k].high);
    return within;
}

/* These return false if the candidates are too many, or too hard to find. */
FUNCTION bool pick_from_range(CellCandidates *cell, IndexView other, InSpace space,
                              const Hull *hull, const Interval *reached, Range range)
{
    uint32_t count = cell->count;
    cell->looked_at += range.end - range.begin;
    if (cell->looked_at > MOST_LOOKED_AT) return false;
    for (uint32_t position = range.begin; position < range.end; position += LANES) {
        const Shapes others = read_sorted(other.sorted, position);
        const Mask picked =
            may_meet(space, hull, reached, others) & first_lanes(range.end - position);
        FOR_COMPONENTS (c) pack_reals((Real *)cell->at[c] + count, picked, others.at[c]);
        pack((uint32_t *)cell->rows + count, picked, rows_at(other, position));
        count += count_bits(picked);
        if (count > CELL_ROOM) return false;
    }
    cell->count = count;
    return true;
}

FUNCTION bool pick_from_stencil(CellCandidates *cell, IndexView other, InSpace space,
                                GLOBAL const Level *level, const Hull *hull,
                                const Interval *reached, uint32_t shift)
{
    const Stencil stencil = stencil_over(level, reached, splat_uint(shift));
    if (!stencil.open) return true;
    GLOBAL const uint32_t *starts = other.cell_starts + level->first_key;
    const uint32_t keys = level->key_mask + 1;
    const uint32_t lines = LANE(stencil.span[1], 0) + 1;
    const uint32_t layers = LANE(stencil.span[2], 0) + 1;
    bool fits = (uint64_t)lines * layers <= MOST_LINES;
    for (uint32_t z = 0; fits && z < layers; z++) {
        for (uint32_t y = 0; fits && y < lines; y++) {
            uint32_t first = LANE(line_key(level, &stencil, y, z), 0);
            for (uint32_t end = first + LANE(stencil.span[0], 0) + 1; fits;
                 end -= keys, first = 0) {
                const Range range = {starts[first], starts[min_uint(end, keys)]};
                fits = pick_from_range(cell, other, space, hull, reached, range);
                if (end <= keys) break; /* Or else the line wraps round. */
            }
        }
    }
    return fits;
}

FUNCTION Interval interval_between(const Bounds *bounds, const Shapes *least, const Shapes *most,
                                   int axis)
{
    return (Interval){interval_of(bounds, least, axis).low, interval_of(bounds, most, axis).high};
}

/* No candidate is picked twice, since the intervals across faces must lie apart from the direct
 * ones. */
FUNCTION bool pick_from_level(CellCandidates *cell, IndexView other, InSpace space,
                              GLOBAL const Level *level, const Hull *hull, uint32_t shift)
{
    const Bounds bounds = bounds_of(level);
    const Shapes least = query_bounds_of(space, &bounds, hull->least, 0).proxies;
    const Shapes most = query_bounds_of(space, &bounds, hull->most, 0).proxies;
    Interval direct[DIMS];
    Interval across[DIMS];
    uint32_t crossed = 0;
    FOR_AXES (k) {
        across[k] = direct[k] = interval_between(&bounds, &least, &most, k);
        if (!space || !has_axis(space->periodic, k)) continue;
        const Shapes least_across = across_faces(space, least, 1U << k);
        const Shapes most_across = across_faces(space, most, 1U << k);
        across[k] = interval_between(&bounds, &least_across, &most_across, k);
        const Real low = LANE(across[k].low, 0);
        const Real high = LANE(across[k].high, 0);
        const bool spans_middle =
            LANE(centre_of(&least, k), 0) <= 0 && LANE(centre_of(&most, k), 0) > 0;
        if (spans_middle && (low <= bounds.high[k] || high >= bounds.low[k])) return false;
        if (low > high) continue;
        if (low <= LANE(direct[k].high, 0) && LANE(direct[k].low, 0) <= high) return false;
        crossed |= 1U << k;
    }
    FOR_SUBSETS (faces, crossed) {
        Interval reached[DIMS];
        FOR_AXES (k) reached[k] = has_axis(faces, k) ? across[k] : direct[k];
        if (!pick_from_stencil(cell, other, space, level, hull, reached, shift)) return false;
    }
    return true;
}

/* The entities are valid. `levels` has a bit for each of `other` that has any. */
OUTLINED bool pick_candidates(CellCandidates *cell, IndexView index, Range positions,
                              IndexView other, uint32_t levels)
{
    const uint32_t group = tag_of(index.tags, LANE(rows_at(index, positions.begin), 0)).group;
    for (uint32_t position = positions.begin; index.tags && position < positions.end; position++) {
        if (tag_of(index.tags, LANE(rows_at(index, position), 0)).group != group) return false;
    }
    const InSpace space = space_of(other.plan);
    const Hull hull = hull_of(index, positions);
    bool fits = true;
    cell->count = cell->looked_at = 0;
    for (; fits && levels; levels &= levels - 1) {
        GLOBAL const Level *level = &other.plan->levels[lowest_bit(levels)];
        fits = space ? pick_from_level(cell, other, space, level, &hull, scramble(group))
                     : pick_from_level(cell, other, 0, level, &hull, scramble(group));
    }
    return fits;
}

/* The first of these valid entities, and those that follow it within a cell's width. Keys would
 * not do, since the cells of a line are cut thinner. */
FUNCTION Range cell_mates(IndexView index, Range positions)
{
    GLOBAL const Level *level = index.plan->levels;
    while (level_range(level, index.cell_starts).end <= positions.begin) level++;
    const Reals per_unit = splat(level->cells_per_unit[1]);
    const Shapes first =
        proxies_of(space_of(index.plan), read_sorted(index.sorted, positions.begin));
    for (uint32_t position = positions.begin; position < positions.end; position += LANES) {
        const Shapes proxies =
            proxies_of(space_of(index.plan), read_sorted(index.sorted, position));
        Mask near = ALL_LANES;
        FOR_AXES (k)
            near &= at_most(magnitude(proxies.at[k] - splat(LANE(first.at[k], 0))) * per_unit,
                            splat(1));
        near |= position == positions.begin;
        if (near == ALL_LANES) continue;
        positions.end = min_uint(position + lowest_bit(~near), positions.end);
    }
    return positions;
}

#endif
