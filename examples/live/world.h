/* Circles in a box around the origin, with y downwards. The unit of length is the diameter of the
 * smallest, and the unit of time is the second. */
#ifndef LIVE_WORLD_H
#define LIVE_WORLD_H

#include "vec2.h"

#include <stdbool.h>
#include <stdint.h>

enum { MIN_BODIES = 100, MAX_BODIES = 1000000, MAX_RAYS = 4096 };

#define MIN_RADIUS 0.5f
#define NO_BODY UINT32_MAX

typedef struct Body {
    Vec2 centre, velocity;
    float radius;
    float shade; /* From 0 to 1: its colour in the scene's palette. */
} Body;

/* One with no direction finds the body that contains its origin. */
typedef struct Ray {
    Vec2 origin, direction;
} Ray;

/* The mouse. It is at the origin until it first moves. */
typedef struct Pointer {
    Vec2 at;
    bool in_view, pressed;
} Pointer;

typedef struct World {
    Vec2 corner; /* The box runs from minus this to this. */
    double time;
    uint64_t random_state;
    Pointer pointer;
    uint32_t picked;   /* The body that the pointer is over or holds, or NO_BODY. */
    uint32_t arrivals; /* Bodies that have got where the scene sends them. */

    uint32_t ray_count, count;
    Ray rays[MAX_RAYS];
    Body bodies[MAX_BODIES];
} World;

/* Starts at time zero, with `count` bodies that the caller must place. */
void reset_world(World *world, uint32_t count);

void copy_world(World *to, const World *from);

/* The corner of a box with this area, and this ratio of width to height. */
Vec2 box_corner(float area, float aspect);

/* Uniform from -limit to limit. Every world draws the same sequence. */
float random_within(World *world, float limit);

Vec2 random_in_box(World *world, Vec2 corner);

/* Removes this share of the overlap of two bodies. The lighter one moves further. */
static inline void push_apart(Body *a, Body *b, float share)
{
    Vec2 apart = subtract(b->centre, a->centre);
    float distance = length(apart), overlap = a->radius + b->radius - distance;
    if (overlap <= 0 || distance == 0) return;
    float mass_a = a->radius * a->radius, mass_b = b->radius * b->radius;
    float push = share * overlap / (distance * (mass_a + mass_b));
    a->centre = add_scaled(a->centre, -push * mass_b, apart);
    b->centre = add_scaled(b->centre, push * mass_a, apart);
}

static inline void keep_in_box(Body *body, Vec2 corner)
{
    body->centre.x = clamp(body->centre.x, body->radius - corner.x, corner.x - body->radius);
    body->centre.y = clamp(body->centre.y, body->radius - corner.y, corner.y - body->radius);
}

/* Moves in a straight line, and turns back at the walls. */
void coast(Body *body, Vec2 corner, float seconds);

#endif
