/* Which part of the world the window shows. */
#ifndef LIVE_VIEWPORT_H
#define LIVE_VIEWPORT_H

#include "drift.h"

#include <math.h>

typedef struct Camera {
    SDL_FPoint centre;
    float scale;       /* Pixels to a unit, and so across a circle. */
    int width, height; /* In pixels. */
} Camera;

static inline SDL_FPoint to_screen(const Camera *camera, SDL_FPoint point)
{
    return (SDL_FPoint){(point.x - camera->centre.x) * camera->scale + (float)camera->width / 2,
                        (point.y - camera->centre.y) * camera->scale + (float)camera->height / 2};
}

static inline SDL_FPoint to_world(const Camera *camera, SDL_Point pixel)
{
    return (SDL_FPoint){
        ((float)pixel.x - (float)camera->width / 2) / camera->scale + camera->centre.x,
        ((float)pixel.y - (float)camera->height / 2) / camera->scale + camera->centre.y};
}

static inline void show_whole_world(Camera *camera, uint32_t count)
{
    SDL_FPoint corner = world_corner(count);
    camera->centre = (SDL_FPoint){0, 0};
    camera->scale = fminf((float)camera->width / corner.x, (float)camera->height / corner.y) / 2;
}

/* What is under the pixel stays there. */
static inline void zoom_at(Camera *camera, SDL_Point pixel, float factor)
{
    const float min_scale = 0.1f, max_scale = 256;
    SDL_FPoint before = to_world(camera, pixel);
    camera->scale = SDL_clamp(camera->scale * factor, min_scale, max_scale);
    SDL_FPoint after = to_world(camera, pixel);
    camera->centre.x += before.x - after.x;
    camera->centre.y += before.y - after.y;
}

static inline void zoom_at_centre(Camera *camera, float factor)
{
    zoom_at(camera, (SDL_Point){camera->width / 2, camera->height / 2}, factor);
}

static inline void pan_by_pixels(Camera *camera, int right, int down)
{
    camera->centre.x += (float)right / camera->scale;
    camera->centre.y += (float)down / camera->scale;
}

#endif
