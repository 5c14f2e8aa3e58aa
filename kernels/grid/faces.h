/* Periodic stencils. A proxy searches a level with one stencil where it is, and one across each set
 * of faces that it reaches through. The rule finds the minimum image, whichever one hits. */
#ifndef NPR_FACES_H
#define NPR_FACES_H

#include "stencil.h"

#define ANY_FACES UINT32_MAX

/* Steps through the subsets of `all`, from itself down to none. */
#define FOR_SUBSETS(faces, all)                                                                    \
    for (uint32_t(faces) = (all); (faces) != ANY_FACES;                                            \
         (faces) = (faces) ? ((faces)-1) & (all) : ANY_FACES)

/* Proxies as they search one level. */
typedef struct {
    Shapes proxies;
    Mask crossing[DIMS]; /* The lanes that reach the level's bounds across a face. */
    uint32_t faces;      /* The axes on which some lane does. */
} QueryBounds;

FUNCTION QueryBounds query_bounds_of(InSpace space, const Bounds *bounds, Shapes proxies,
                                     Mask lanes)
{
    QueryBounds query = {proxies, {0}, 0};
    if (!space) return query;
    if (space->reach_is_max) { /* Proxies have half the radius; a stencil adds the level's. */
        const Reals radius = proxies.at[RADIUS];
        query.proxies.at[RADIUS] =
            greater(radius + (radius - splat(bounds->extent[0])), splat(bounds->extent[0]));
    }
    const Shapes across = across_faces(space, query.proxies, space->periodic);
    FOR_AXES (k) {
        if (!has_axis(space->periodic, k)) continue;
        Interval reached = interval_of(bounds, &across, k);
        query.crossing[k] = lanes & at_most(reached.low, reached.high);
        query.faces |= (uint32_t)(query.crossing[k] != 0) << k;
    }
    return query;
}

FUNCTION Mask lanes_crossing(const QueryBounds *query, uint32_t faces)
{
    Mask lanes = ALL_LANES;
    FOR_AXES (k) lanes &= has_axis(faces, k) ? query->crossing[k] : ALL_LANES;
    return lanes;
}

/* True if no two cells within the level's bounds share a key. */
FUNCTION bool has_own_keys(GLOBAL const Level *level, const Bounds *bounds)
{
    bool has = true;
    FOR_AXES (k) {
        const float per_unit = level->cells_per_unit[k];
        const float cells = bounds->high[k] * per_unit - bounds->low[k] * per_unit;
        const float rounding =
            1 + 0x1p-22F * per_unit * max_float(bounds->high[k], -bounds->low[k]);
        has &= cells + rounding < (float)level->distinct[k] ||
               (bounds->low[k] == bounds->high[k] && level->distinct[k]);
    }
    return has;
}

/* Where a period is few cells long, the stencil across a face and the direct one can meet round the
 * back. False if they are over a cell apart in every lane. */
FUNCTION bool stencils_may_meet(InSpace space, GLOBAL const Level *level, const Bounds *bounds,
                                const Shapes *proxies, int axis)
{
    const Reals length =
        (extent_of(proxies, axis) + splat(bounds->extent[axis])) * (BOXES ? 1.0F : 2.0F);
    const Reals gap = splat(0.999F * space->widths[axis]) - length;
    return at_most(gap * splat(level->cells_per_unit[axis]), splat(1));
}

/* Takes the cells that the two share on one axis out of the stencil across the face. */
FUNCTION void trim_stencil(Stencil *stencil, GLOBAL const Level *level, int axis, Interval direct,
                           Interval across, Mask across_is_above)
{
    const float per_unit = level->cells_per_unit[axis];
    const Uints excess =
        cell_of(choose_reals(across_is_above, direct.high, across.high), per_unit) -
        cell_of(choose_reals(across_is_above, across.low, direct.low), per_unit);
    const Mask meeting =
        at_most(direct.low, direct.high) & at_most_uint(excess, splat_uint(UINT32_MAX / 2));
    const Uints shared = choose(meeting, excess + 1, splat_uint(0));
    stencil->open &= at_most_uint(shared, stencil->span[axis]);
    stencil->span[axis] -= lesser_uint(shared, stencil->span[axis]);
    stencil->corner += choose(across_is_above, shared, splat_uint(0)) * level->stride[axis];
}

/* The same on each axis of `faces` where it is needed, if the level's keys allow it. */
OUTLINED void trim_across(Stencil *stencil, InSpace space, GLOBAL const Level *level,
                          const Shapes *direct, uint32_t faces)
{
    const Bounds bounds = bounds_of(level);
    const Shapes across = across_faces(space, *direct, faces);
    FOR_AXES (k) {
        if (!has_axis(faces, k) || !stencils_may_meet(space, level, &bounds, direct, k)) continue;
        if (!has_own_keys(level, &bounds)) break;
        trim_stencil(stencil, level, k, interval_of(&bounds, direct, k),
                     interval_of(&bounds, &across, k), at_most(centre_of(direct, k), splat(0)));
    }
}

FUNCTION Stencil stencil_across(InSpace space, GLOBAL const Level *level, const Bounds *bounds,
                                const QueryBounds *query, uint32_t faces, Uints shift)
{
    const Shapes across = across_faces(space, query->proxies, faces);
    const Stencil stencil = stencil_of(level, bounds, &across, shift);
    if (!space || !faces) return stencil;
    const Shapes direct = query->proxies; /* Copies, so that the originals can stay in registers. */
    Stencil trimmed = stencil;
    trim_across(&trimmed, space, level, &direct, faces);
    return trimmed;
}

/* True if two stencils of one entity can share a key of `target`. A hit then counts only in the
 * stencil across the faces that lead to its minimum image. */
FUNCTION bool stencils_may_share(InSpace space, GLOBAL const Level *target)
{
    if (!space) return false;
    const Bounds bounds = bounds_of(target);
    return !has_own_keys(target, &bounds);
}

#endif
