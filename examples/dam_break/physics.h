/* Weakly compressible SPH in 2D, written once in what C and OpenCL C have in common.
 *
 * Gravity, a particle's mass and the first spacing are all 1. There are free-slip walls at x = 0
 * and y = 0, which act through the particles' mirror images. An image is never nearer than its
 * particle, so the search need not know of them. A particle is also its own neighbour. */
#ifndef PHYSICS_H
#define PHYSICS_H

#ifndef __OPENCL_VERSION__
#include <tgmath.h>
#endif

#define SMOOTHING 1.5f
#define SUPPORT (2 * SMOOTHING)
#define KERNEL_PEAK (7 / (4 * 3.14159265f * SMOOTHING * SMOOTHING)) /* Of Wendland's C2 kernel. */
#define REST_DENSITY 1.00515f /* That kernel's sum over a square lattice. */
#define SOUND_SPEED 70.0f
#define VISCOSITY 0.03f /* The alpha of Monaghan's artificial viscosity. */
#define TIME_STEP (0.25f * SMOOTHING / SOUND_SPEED)

typedef struct point {
    float x, y;
} point;

typedef struct particle {
    point position, velocity;
    float density;
} particle;

/* Image 0 is the point itself. Bit 0 reflects it in the wall, and bit 1 in the floor. */
static inline point from_image(point a, point b, int image)
{
    return (point){image & 1 ? a.x + b.x : a.x - b.x, image & 2 ? a.y + b.y : a.y - b.y};
}

/* The last image that can be within reach of a particle here. */
static inline int last_image(point a)
{
    return a.x < SUPPORT ? 3 : a.y < SUPPORT ? 2 : 0;
}

static inline float inner(point a, point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float density_from(point a, point b)
{
    float sum = 0;
    for (int image = 0; image <= last_image(a); image++) {
        const point r = from_image(a, b, image);
        if (inner(r, r) >= SUPPORT * SUPPORT) continue;
        const float u = 1 - sqrt(inner(r, r)) / SUPPORT;
        sum += KERNEL_PEAK * u * u * u * u * (5 - 4 * u);
    }
    return sum;
}

/* Pressure over density squared. The water bears no tension. */
static inline float pressure_term(float density)
{
    const float excess = density > REST_DENSITY ? density - REST_DENSITY : 0;
    return SOUND_SPEED * SOUND_SPEED * excess / (density * density);
}

/* Adds b's part in a's acceleration to `sum`. */
static inline void add_acceleration(point *sum, particle a, particle b)
{
    for (int image = 0; image <= last_image(a.position); image++) {
        const point r = from_image(a.position, b.position, image);
        if (inner(r, r) >= SUPPORT * SUPPORT) continue;
        const float u = 1 - sqrt(inner(r, r)) / SUPPORT;
        const float slope = 20 * KERNEL_PEAK / (SUPPORT * SUPPORT) * u * u * u; /* -W' / r */
        const float approach = -inner(from_image(a.velocity, b.velocity, image), r);
        const float mu = SMOOTHING * approach / (inner(r, r) + 0.01f * SMOOTHING * SMOOTHING);
        const float viscous =
            mu > 0 ? 2 * VISCOSITY * SOUND_SPEED * mu / (a.density + b.density) : 0;
        const float push = slope * (pressure_term(a.density) + pressure_term(b.density) + viscous);
        sum->x += push * r.x;
        sum->y += push * r.y;
    }
}

/* A leapfrog step, with gravity. A particle that crosses a wall changes places with its image. */
static inline particle moved(particle a, point acceleration)
{
    const point v = {a.velocity.x + TIME_STEP * acceleration.x,
                     a.velocity.y + TIME_STEP * (acceleration.y - 1)};
    const point p = {a.position.x + TIME_STEP * v.x, a.position.y + TIME_STEP * v.y};
    a.position = (point){fabs(p.x), fabs(p.y)};
    a.velocity = (point){p.x < 0 ? -v.x : v.x, p.y < 0 ? -v.y : v.y};
    return a;
}

#endif
