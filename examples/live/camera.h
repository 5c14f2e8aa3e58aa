/* Which part of the world the view shows. Pixels count from the view's top left corner. */
#ifndef LIVE_CAMERA_H
#define LIVE_CAMERA_H

#include "vec2.h"

typedef struct Camera {
    Vec2 centre;
    float scale;       /* Pixels to a unit. */
    int width, height; /* In pixels. */
} Camera;

static inline Vec2 middle_pixel(const Camera *camera)
{
    return (Vec2){(float)camera->width / 2, (float)camera->height / 2};
}

static inline Vec2 to_screen(const Camera *camera, Vec2 point)
{
    return add_scaled(middle_pixel(camera), camera->scale, subtract(point, camera->centre));
}

static inline Vec2 to_world(const Camera *camera, Vec2 pixel)
{
    return add_scaled(camera->centre, 1 / camera->scale, subtract(pixel, middle_pixel(camera)));
}

static inline void show_whole_box(Camera *camera, Vec2 corner)
{
    Vec2 middle = middle_pixel(camera);
    camera->centre = (Vec2){0, 0};
    camera->scale = fminf(middle.x / corner.x, middle.y / corner.y);
}

/* What is under the pixel stays there. */
static inline void zoom_at(Camera *camera, Vec2 pixel, float factor)
{
    const float min_scale = 0.05f, max_scale = 256;
    Vec2 before = to_world(camera, pixel);
    camera->scale = clamp(camera->scale * factor, min_scale, max_scale);
    camera->centre = add(camera->centre, subtract(before, to_world(camera, pixel)));
}

static inline void pan_by_pixels(Camera *camera, int right, int down)
{
    Vec2 pixels = {(float)right, (float)down};
    camera->centre = add_scaled(camera->centre, 1 / camera->scale, pixels);
}

#endif
