/* Searching a level from a proxy: a window where it is, and one across each set of faces that it
 * can see through. The rule itself finds the nearest image, so any one meeting gives the pair. */
#ifndef NPR_FACES_H
#define NPR_FACES_H

#include "grid.h"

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
} Seekers;

FUNCTION Seekers seekers_of(InSpace space, const Bounds *bounds, Shapes proxies, Mask lanes)
{
    Seekers seekers = {proxies, {0}, 0};
    if (!space) return seekers;
    if (space->reach_is_max) { /* Proxies have half the radius, and a window adds the level's. */
        const Reals radius = proxies.at[RADIUS];
        seekers.proxies.at[RADIUS] =
            greater(radius + (radius - splat(bounds->extent[0])), splat(bounds->extent[0]));
    }
    const Shapes across = across_faces(space, seekers.proxies, space->periodic);
    FOR_AXES (k) {
        if (!has_axis(space->periodic, k)) continue;
        Interval reached = interval_of(bounds, &across, k);
        seekers.crossing[k] = lanes & at_most(reached.low, reached.high);
        seekers.faces |= (uint32_t)(seekers.crossing[k] != 0) << k;
    }
    return seekers;
}

FUNCTION Mask lanes_crossing(const Seekers *seekers, uint32_t faces)
{
    Mask lanes = ALL_LANES;
    FOR_AXES (k) lanes &= has_axis(faces, k) ? seekers->crossing[k] : ALL_LANES;
    return lanes;
}

FUNCTION Window window_across(InSpace space, GLOBAL const Level *level, const Bounds *bounds,
                              const Seekers *seekers, uint32_t faces, Uints shift)
{
    const Shapes proxies = across_faces(space, seekers->proxies, faces);
    return window_of(level, bounds, &proxies, shift);
}

/* True if two windows of one entity of `own` can share a key of `target`: its cells have no keys of
 * their own, or the windows can meet round the back. A hit then counts only in the window across
 * the faces by which it is nearest. */
FUNCTION bool windows_may_share(InSpace space, GLOBAL const Level *own, GLOBAL const Level *target)
{
    if (!space) return false;
    const Bounds from = bounds_of(own);
    const Bounds to = bounds_of(target);
    bool may = false;
    FOR_AXES (k) {
        const float per_unit = target->cells_per_unit[k];
        const float cells = to.high[k] * per_unit - to.low[k] * per_unit;
        const float rounding = 1 + 0x1p-22F * per_unit * max_float(to.high[k], -to.low[k]);
        may |= !(cells + rounding < (float)target->distinct[k] ||
                 (to.low[k] == to.high[k] && target->distinct[k]));
        if (!has_axis(space->periodic, k)) continue;
        const float extents = space->reach_is_max ? 2 * max_float(from.extent[k], to.extent[k])
                                                  : from.extent[k] + to.extent[k];
        const float gap = 0.999F * (float)space->widths[k] - (BOXES ? 1 : 2) * extents;
        may |= !(gap * per_unit > 1);
    }
    return may;
}

#endif
