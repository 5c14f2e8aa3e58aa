/* Arithmetic on vectors in 2D. */
#ifndef LIVE_VEC2_H
#define LIVE_VEC2_H

#include <math.h>

#define PI 3.14159265f

typedef struct Vec2 {
    float x, y;
} Vec2;

static inline Vec2 add(Vec2 a, Vec2 b)
{
    return (Vec2){a.x + b.x, a.y + b.y};
}

static inline Vec2 subtract(Vec2 a, Vec2 b)
{
    return (Vec2){a.x - b.x, a.y - b.y};
}

static inline Vec2 scale(float factor, Vec2 a)
{
    return (Vec2){factor * a.x, factor * a.y};
}

static inline Vec2 add_scaled(Vec2 a, float factor, Vec2 b)
{
    return add(a, scale(factor, b));
}

static inline Vec2 lerp(Vec2 a, Vec2 b, float t)
{
    return add_scaled(a, t, subtract(b, a));
}

static inline float dot(Vec2 a, Vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float cross(Vec2 a, Vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline float length(Vec2 a)
{
    return sqrtf(dot(a, a));
}

/* The unit vector along `a`, or along x if `a` is zero. */
static inline Vec2 normalise(Vec2 a)
{
    float size = length(a);
    return size > 0 ? scale(1 / size, a) : (Vec2){1, 0};
}

static inline float clamp(float value, float min, float max)
{
    return value < min ? min : value > max ? max : value;
}

#endif
