/* Making ghosts. The first set's skins have bounds in each cell, and an entity of the second gets a
 * ghost in every image where it would touch those. Within one set, the two are the same. */
#ifndef NPR_COPIES_H
#define NPR_COPIES_H

#include "homes.h"

/* Bounds are whole ticks, so that atomics can find them. */
#define TICKS 1024 /* In a period. */
#define MOST_PERIODS 0x1p19F
#define TICK_BIAS (1 << 30)

/* A skin, grown by what can round in the steps to the ghosts that are within its reach. */
FUNCTION Shapes proxy_in(GLOBAL const Cell *cell, GLOBAL const Skin *skin)
{
    const Shapes shape = shape_at(skin->at, 0);
    Real size = BOXES ? 0 : shape.at[RADIUS];
    FOR_AXES (axis) {
        if (BOXES && has_axis(space_in(cell)->touched, axis))
            size += tamed(extent_of(&shape, axis));
    }
    return space_in(cell)->periodic ? grown(shape, size * (1 + cell->skew) * WRAP_ROUNDING) : shape;
}

FUNCTION uint32_t tick_below(Real periods)
{
    return (uint32_t)(TICK_BIAS + (int32_t)(periods * TICKS) - 1);
}

/* For each reduced edge, gives its lowest tick with the bias, and then the same of its highest one
 * negated. False if the proxy is too large for an index, or for ticks. */
FUNCTION bool measure_proxy(InSpace space, const Shapes *proxy, GLOBAL uint32_t *ticks)
{
    bool fits = is_well_formed(proxy);
    UNROLLED for (int k = 0; k < 3; k++)
    {
        Real centre = 0;
        Real extent = 0;
        if (has_axis(space->periodic, k)) {
            centre = fraction_of(space, proxy, k);
            extent = (BOXES ? 0.5F * reach_along(space, proxy, k) : proxy->at[RADIUS]) *
                     space->inverse_widths[k];
        }
        fits &= magnitude(centre) + extent < MOST_PERIODS;
        ticks[k] = tick_below(fits ? centre - extent : 0);
        ticks[3 + k] = tick_below(fits ? -centre - extent : 0);
    }
    return fits;
}

FUNCTION GLOBAL uint32_t *bounds_for(Tables tables, GLOBAL uint32_t *bounds, uint32_t group)
{
    return bounds + (size_t)BOUNDS_WORDS * (tables.world.cell_count ? group : 0);
}

/* Notes a skin that is too large, and adds those of the first set to their cells' bounds. */
FUNCTION void bound_entity(Tables tables, const Entities *entities, uint32_t row,
                           GLOBAL uint32_t *bounds)
{
    GLOBAL Skin *skin = &entities->skins[row];
    if (!skin->is_valid) return;
    GLOBAL const Cell *cell = cell_for(tables, skin->group);
    const Shapes proxy = proxy_in(cell, skin);
    if (!measure_proxy(space_in(cell), &proxy, skin->ticks))
        compare_and_swap(&entities->counters->skin_is_too_wide, false, true);
    for (int k = 0; entities->side.is_searching && k < BOUNDS_WORDS; k++)
        fetch_min(bounds_for(tables, bounds, skin->group) + k, skin->ticks[k]);
}

/* The steps along each reduced edge at which an entity has ghosts. */
typedef struct {
    int32_t first[3];
    uint32_t counts[3];
} Steps;

FUNCTION Steps one_step(void)
{
    const Steps steps = {{0, 0, 0}, {1, 1, 1}};
    return steps;
}

/* The least whole number of periods that is no less than the sum of two biased ticks. */
FUNCTION int32_t periods_above(uint32_t a, uint32_t b)
{
    return (int32_t)((a + b + TICKS - 1) / TICKS) - 2 * (TICK_BIAS / TICKS);
}

FUNCTION Steps steps_of(Tables tables, GLOBAL const Skin *skin, GLOBAL uint32_t *all_bounds)
{
    Steps steps = one_step();
    steps.counts[0] = 0;
    if (!skin->is_valid) return steps;
    GLOBAL const uint32_t *bounds = bounds_for(tables, all_bounds, skin->group);
    if (bounds[0] == UINT32_MAX) return steps; /* No entity of the first set is in its cell. */
    FOR_AXES (k) {
        steps.first[k] = periods_above(bounds[k], skin->ticks[3 + k]);
        const int32_t end = 1 - periods_above(bounds[3 + k], skin->ticks[k]);
        steps.counts[k] = end > steps.first[k] ? (uint32_t)(end - steps.first[k]) : 0;
    }
    return steps;
}

/* It stops at a number that no set can hold. */
FUNCTION uint32_t ghost_count(Steps steps)
{
    const uint64_t count = (uint64_t)steps.counts[0] * steps.counts[1] * steps.counts[2];
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

/* The shapes and groups that an index is built from. `groups` may be NULL, as may `ghosts`. */
typedef struct {
    GLOBAL Real *shapes;
    GLOBAL uint32_t *groups;
    GLOBAL Ghost *ghosts;
} Proxies;

FUNCTION void put_proxy(Proxies proxies, uint32_t slot, const Shapes *shape, uint32_t group)
{
    put_shape(proxies.shapes, slot, shape);
    if (proxies.groups) proxies.groups[slot] = group;
}

/* An invalid entity keeps its row, with a shape that the index skips. */
FUNCTION void copy_searcher(Tables tables, GLOBAL const Skin *skin, uint32_t row, Proxies proxies)
{
    Shapes proxy;
    FOR_COMPONENTS (c) proxy.at[c] = bits_float(UINT32_MAX);
    if (skin->is_valid) proxy = proxy_in(cell_for(tables, skin->group), skin);
    put_proxy(proxies, row, &proxy, skin->group);
}

/* In the order of their steps, so that sorting by ghost sorts by row and then by image. */
FUNCTION void copy_ghosts(Tables tables, GLOBAL const Skin *skin, uint32_t row, Steps steps,
                          uint32_t slot, Proxies proxies)
{
    if (!ghost_count(steps)) return;
    GLOBAL const Cell *cell = cell_for(tables, skin->group);
    const Shapes proxy = proxy_in(cell, skin);
    for (uint32_t a = 0; a < steps.counts[0]; a++) {
        for (uint32_t b = 0; b < steps.counts[1]; b++) {
            for (uint32_t c = 0; c < steps.counts[2]; c++, slot++) {
                Ghost ghost = {row, {0, 0, 0}};
                FOR_AXES (edge) {
                    ghost.shift[edge] = (steps.first[0] + (int32_t)a) * cell->basis[0][edge] +
                                        (steps.first[1] + (int32_t)b) * cell->basis[1][edge] +
                                        (steps.first[2] + (int32_t)c) * cell->basis[2][edge];
                }
                const Shapes moved = shifted(space_in(cell), proxy, ghost.shift);
                put_proxy(proxies, slot, &moved, skin->group);
                proxies.ghosts[slot] = ghost;
            }
        }
    }
}

#endif
