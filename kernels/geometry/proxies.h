/* A proxy is what an index sees in place of a shape. In the plain space, that is the shape itself.
 *
 * In a periodic one, a proxy's coordinates run along the normals of the cell's faces, where even
 * a skewed cell repeats on each axis by itself. Its centre is wrapped to within half a width of
 * zero. It grows by its own share of all that the rule and these steps can round, so the proxies of
 * a pair always touch, directly or across faces. */
#ifndef NPR_PROXIES_H
#define NPR_PROXIES_H

#include "rule.h"

/* The most that rounding can move this shape, as the rule or an index sees it. */
FUNCTION Reals slack_of(InSpace space, const Shapes *shapes)
{
    Reals distance = splat(0);
    FOR_AXES (axis) {
        if (!has_axis(space->touched, axis)) continue;
        distance = greater(magnitude(shapes->at[axis]), distance);
        if (BOXES) distance = greater(shapes->at[MAX_CORNER(axis)], distance);
    }
    return lesser(distance, splat(TAME_LIMIT)) * splat(space->slack);
}

FUNCTION Reals centre_of(const Shapes *shapes, int axis)
{
    return BOXES ? (shapes->at[axis] + shapes->at[MAX_CORNER(axis)]) * 0.5F : shapes->at[axis];
}

FUNCTION void move_shapes(Shapes *shapes, int axis, Reals distance)
{
    shapes->at[axis] += distance;
    if (BOXES) shapes->at[MAX_CORNER(axis)] += distance;
}

/* The least or the greatest coordinate of a shape's anchor or corners along normal k. */
FUNCTION Reals extreme_along(InSpace space, const Shapes *shapes, int k, bool greatest)
{
    Reals corner[DIMS];
    FOR_AXES (axis) {
        const Reals low = tamed(shapes->at[axis]);
        const Reals high = tamed(shapes->at[MAX_CORNER(axis)]);
        corner[axis] = (space->normals[k][axis] < 0) != greatest ? high : low;
    }
    return along(space, space->normals[k], k, corner);
}

/* Under max(ra, rb), a stencil is twice the larger proxy's radius, which must then cover the slack
 * of both. The other's is under a 32nd of this radius, or else makes its own proxy the larger. */
FUNCTION Reals proxy_radius(InSpace space, Reals radius, Reals slack)
{
    radius = greater(radius, splat(MIN_RADIUS));
    if (!space->reach_is_max) return radius + slack;
    return radius * splat(space->periodic ? 0.5F + 1.0F / 64 : 0.5F) + slack * 17;
}

OUTLINED void make_proxies(InSpace space, Shapes *place)
{
    const Shapes shapes = *place;
    const Reals slack = slack_of(space, &shapes);
    Shapes proxies = shapes;
    if (space->is_skewed) {
        FOR_AXES (k) {
            proxies.at[k] = extreme_along(space, &shapes, k, false);
            if (BOXES) proxies.at[MAX_CORNER(k)] = extreme_along(space, &shapes, k, true);
        }
    }
    FOR_AXES (k) {
        if (has_axis(space->periodic, k)) {
            Reals periods = rounded(centre_of(&proxies, k) * splat(space->inverse_widths[k]));
            move_shapes(&proxies, k, periods * splat(-space->widths[k]));
        }
        if (!BOXES) continue;
        proxies.at[k] -= slack;
        proxies.at[MAX_CORNER(k)] += slack;
    }
    if (!BOXES) proxies.at[RADIUS] = proxy_radius(space, shapes.at[RADIUS], slack);
    *place = proxies;
}

FUNCTION Shapes proxies_of(InSpace space, Shapes shapes)
{
    if (!space) return shapes;
    Shapes proxies = shapes;
    make_proxies(space, &proxies);
    return proxies;
}

/* Moves proxies by one period across the nearer face of each axis in `faces`, which has a bit for
 * each. They can meet no other across the farther one. */
FUNCTION Shapes across_faces(InSpace space, Shapes proxies, uint32_t faces)
{
    FOR_AXES (k) {
        if (!has_axis(faces, k)) continue;
        Mask in_lower_half = at_most(centre_of(&proxies, k), splat(0));
        move_shapes(&proxies, k,
                    choose_reals(in_lower_half, splat(space->widths[k]), splat(-space->widths[k])));
    }
    return proxies;
}

/* The lanes in which the minimum image of `other` lies across just these faces from `own`. */
OUTLINED Mask nearest_across(InSpace space, const Shapes *own, const Shapes *other, uint32_t faces)
{
    const Shapes from = proxies_of(space, *own);
    const Shapes to = proxies_of(space, *other);
    Mask nearest = ALL_LANES;
    FOR_AXES (k) {
        if (!has_axis(space->periodic, k)) continue;
        const Reals centre = centre_of(&from, k);
        const Reals half_width = splat(0.5F * space->widths[k]);
        const Mask in_lower_half = at_most(centre, splat(0));
        const Mask direct = (in_lower_half & at_most(centre_of(&to, k) - centre, half_width)) |
                            (~in_lower_half & at_most(centre - centre_of(&to, k), half_width));
        nearest &= has_axis(faces, k) ? ~direct : direct;
    }
    return nearest;
}

#endif
