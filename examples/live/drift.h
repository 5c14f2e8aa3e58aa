/* Circles that drift in a box around the origin. The unit of length is their diameter. */
#ifndef LIVE_DRIFT_H
#define LIVE_DRIFT_H

#include "settings.h"

#include <SDL.h>

/* One size keeps all circles in one of the library's grids. */
#define RADIUS 0.5f

typedef struct Circle {
    SDL_FPoint centre, velocity;
} Circle;

typedef struct World {
    uint32_t count;
    Circle circles[MAX_CIRCLES];
} World;

/* The box's corner. It grows with the count, so that the crowd is always as dense. */
SDL_FPoint world_corner(uint32_t count);

/* The same count always gives the same world. */
void scatter_world(World *world, uint32_t count);

void advance_world(World *next, const World *last, float seconds);

#endif
