/* Draws the circles in view: red if they overlap another, else green. */
#ifndef LIVE_CIRCLES_H
#define LIVE_CIRCLES_H

#include "frame.h"
#include "viewport.h"

/* Starts as zeros. The renderer frees them. */
typedef struct CircleTextures {
    SDL_Texture *discs[2]; /* By whether the circle overlaps. */
    SDL_Texture *points;
} CircleTextures;

void draw_circles(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                  CircleTextures *textures);

#endif
