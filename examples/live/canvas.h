/* Draws shapes, given in the world's units, straight into pixels. A million circles are too many
 * for a call each to cairo or SDL. */
#ifndef LIVE_CANVAS_H
#define LIVE_CANVAS_H

#include "camera.h"

#include <stdint.h>

typedef uint32_t Colour; /* 0xRRGGBB */

enum { PALETTE_SIZE = 5 };

typedef struct Canvas {
    Colour *pixels; /* The camera's height in rows of its width. */
    Camera camera;
} Canvas;

/* From `from` at 0 to `to` at 1. */
static inline Colour mix(Colour from, Colour to, float t)
{
    /* Red and blue are far enough apart to share one multiplication. */
    uint32_t weight = (uint32_t)(t * 256), rest = 256 - weight;
    uint32_t red_blue = (from & 0xff00ff) * rest + (to & 0xff00ff) * weight;
    uint32_t green = (from & 0x00ff00) * rest + (to & 0x00ff00) * weight;
    return ((red_blue & 0xff00ff00) | (green & 0x00ff0000)) >> 8;
}

/* The shade runs from 0 to 1. */
static inline Colour from_palette(const Colour palette[PALETTE_SIZE], float shade)
{
    float place = clamp(shade, 0, 0.999f) * (PALETTE_SIZE - 1);
    int below = (int)place;
    return mix(palette[below], palette[below + 1], place - (float)below);
}

void clear_canvas(const Canvas *canvas, Colour colour);

void draw_box(const Canvas *canvas, Vec2 min, Vec2 max, Colour colour);

/* A solid rim around a middle of this opacity. One that is too small for that is a dot. */
void draw_circle(const Canvas *canvas, Vec2 centre, float radius, Colour colour, float opacity);

/* One pixel wide. */
void draw_line(const Canvas *canvas, Vec2 from, Vec2 to, Colour colour, float opacity);

#endif
