#include "world.h"

#include <stddef.h>
#include <string.h>

void reset_world(World *world, uint32_t count)
{
    memset(world, 0, offsetof(World, rays));
    world->random_state = 1;
    world->picked = NO_BODY;
    world->count = count;
}

void copy_world(World *to, const World *from)
{
    memcpy(to, from, offsetof(World, bodies) + from->count * sizeof(Body));
}

Vec2 box_corner(float area, float aspect)
{
    float height = sqrtf(area / aspect);
    return (Vec2){height * aspect / 2, height / 2};
}

float random_within(World *world, float limit)
{
    world->random_state = world->random_state * 6364136223846793005u + 1442695040888963407u;
    return ((float)(world->random_state >> 40) * 0x1p-23f - 1) * limit;
}

Vec2 random_in_box(World *world, Vec2 corner)
{
    float x = random_within(world, corner.x);
    return (Vec2){x, random_within(world, corner.y)};
}

static void coast_on_axis(float *position, float *velocity, float limit, float seconds)
{
    float next = *position + *velocity * seconds;
    if (fabsf(next) > limit)
        *velocity = copysignf(*velocity, -next);
    else
        *position = next;
}

void coast(Body *body, Vec2 corner, float seconds)
{
    coast_on_axis(&body->centre.x, &body->velocity.x, corner.x - body->radius, seconds);
    coast_on_axis(&body->centre.y, &body->velocity.y, corner.y - body->radius, seconds);
}
