#include "canvas.h"

#include <stdbool.h>

/* In pixels. */
static const float largest_dot_radius = 0.75f;

/* The pixels from x0 and y0 up to, but without, x1 and y1. */
typedef struct Area {
    int x0, y0, x1, y1;
} Area;

/* The pixels of the view whose middles lie between two corners. */
static Area area_between(const Camera *camera, Vec2 min, Vec2 max)
{
    float width = (float)camera->width, height = (float)camera->height;
    return (Area){(int)clamp(min.x + 0.5f, 0, width), (int)clamp(min.y + 0.5f, 0, height),
                  (int)clamp(max.x + 0.5f, 0, width), (int)clamp(max.y + 0.5f, 0, height)};
}

static void blend(const Canvas *canvas, int x, int y, Colour colour, float opacity)
{
    Colour *pixel = &canvas->pixels[y * canvas->camera.width + x];
    *pixel = mix(*pixel, colour, opacity);
}

/* Blends into the pixel that holds this position, if the view has one. */
static inline void plot(const Canvas *canvas, Vec2 at, Colour colour, float opacity)
{
    const Camera *camera = &canvas->camera;
    if (at.x >= 0 && at.x < (float)camera->width && at.y >= 0 && at.y < (float)camera->height)
        blend(canvas, (int)at.x, (int)at.y, colour, opacity);
}

static void fill(const Canvas *canvas, Area area, Colour colour)
{
    for (int y = area.y0; y < area.y1; y++) {
        Colour *row = &canvas->pixels[y * canvas->camera.width];
        for (int x = area.x0; x < area.x1; x++) row[x] = colour;
    }
}

void clear_canvas(const Canvas *canvas, Colour colour)
{
    fill(canvas, (Area){0, 0, canvas->camera.width, canvas->camera.height}, colour);
}

void draw_box(const Canvas *canvas, Vec2 min, Vec2 max, Colour colour)
{
    const Camera *camera = &canvas->camera;
    fill(canvas, area_between(camera, to_screen(camera, min), to_screen(camera, max)), colour);
}

void draw_circle(const Canvas *canvas, Vec2 centre, float radius, Colour colour, float opacity)
{
    centre = to_screen(&canvas->camera, centre);
    radius *= canvas->camera.scale;
    if (radius <= largest_dot_radius) {
        plot(canvas, centre, colour, 1);
        return;
    }
    float rim = fminf(1 + radius / 16, 2);
    Vec2 extent = {radius + 0.5f, radius + 0.5f};
    Area area = area_between(&canvas->camera, subtract(centre, extent), add(centre, extent));
    for (int y = area.y0; y < area.y1; y++) {
        for (int x = area.x0; x < area.x1; x++) {
            Vec2 middle = {(float)x + 0.5f, (float)y + 0.5f};
            float depth = extent.x - length(subtract(middle, centre));
            blend(canvas, x, y, colour, clamp(depth, 0, 1) * clamp(rim + 1 - depth, opacity, 1));
        }
    }
}

/* Xiaolin Wu's method: each step along the longer axis is shared between two pixels. */
void draw_line(const Canvas *canvas, Vec2 from, Vec2 to, Colour colour, float opacity)
{
    from = to_screen(&canvas->camera, from);
    to = to_screen(&canvas->camera, to);
    bool steep = fabsf(to.y - from.y) > fabsf(to.x - from.x);
    if (steep) {
        from = (Vec2){from.y, from.x};
        to = (Vec2){to.y, to.x};
    }
    float size = (float)(steep ? canvas->camera.height : canvas->camera.width);
    int first = (int)clamp(fminf(from.x, to.x) + 0.5f, 0, size);
    int end = (int)clamp(fmaxf(from.x, to.x) + 0.5f, 0, size);
    if (first == end) return;
    float slope = (to.y - from.y) / (to.x - from.x);
    for (int step = first; step < end; step++) {
        float along = (float)step + 0.5f, across = from.y + (along - from.x) * slope + 0.5f;
        float share = fabsf(across - (float)(int)across);
        plot(canvas, steep ? (Vec2){across, along} : (Vec2){along, across}, colour,
             opacity * share);
        plot(canvas, steep ? (Vec2){across - 1, along} : (Vec2){along, across - 1}, colour,
             opacity * (1 - share));
    }
}
