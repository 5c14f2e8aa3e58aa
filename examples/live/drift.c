#include "drift.h"

#include <math.h>

static const float area_per_circle = 6, aspect = 1.6f, top_speed = 1.5f;

SDL_FPoint world_corner(uint32_t count)
{
    float height = sqrtf((float)count * area_per_circle / aspect);
    return (SDL_FPoint){height * aspect / 2, height / 2};
}

static float random_within(uint64_t *state, float limit)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return ((float)(*state >> 40) * 0x1p-23f - 1) * limit;
}

void scatter_world(World *world, uint32_t count)
{
    SDL_FPoint corner = world_corner(count);
    uint64_t state = 1;
    world->count = count;
    for (Circle *circle = world->circles; circle < world->circles + count; circle++) {
        circle->centre.x = random_within(&state, corner.x - RADIUS);
        circle->centre.y = random_within(&state, corner.y - RADIUS);
        circle->velocity.x = random_within(&state, top_speed);
        circle->velocity.y = random_within(&state, top_speed);
    }
}

static void move_between_walls(float *position, float *velocity, float wall, float seconds)
{
    float next = *position + *velocity * seconds;
    if (fabsf(next) > wall - RADIUS)
        *velocity = -*velocity;
    else
        *position = next;
}

void advance_world(World *next, const World *last, float seconds)
{
    SDL_FPoint corner = world_corner(last->count);
    next->count = last->count;
    for (uint32_t i = 0; i < last->count; i++) {
        Circle circle = last->circles[i];
        move_between_walls(&circle.centre.x, &circle.velocity.x, corner.x, seconds);
        move_between_walls(&circle.centre.y, &circle.velocity.y, corner.y, seconds);
        next->circles[i] = circle;
    }
}
