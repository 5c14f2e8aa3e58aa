/* Bodies from 1 to 40 units across collide, and three of them are lamps. One tree gives the
 * contacts, the first hit of every ray of light, and the body under the pointer. */
#include "../scene.h"

#include <stdio.h>

/* The first bodies are the lamps, and a boulder follows. The last ray is the pointer's. */
enum { LAMPS = 3, BOULDER = LAMPS };
enum { RAYS_PER_LAMP = 1000, POINTER_RAY = LAMPS * RAYS_PER_LAMP };

static const float area_per_body = 110, max_radius = 20, lamp_radius = 2.5f;
static const float drift_speed = 8, top_speed = 200, seconds_to_settle = 2;
static const Colour lights[LAMPS] = {0xffc454, 0x45c4f5, 0xff6b9d};
static const Colour stone = 0x66748f, white = 0xffffff, green = 0x3ecf7a;

static void start(World *world)
{
    Vec2 corner = world->corner = box_corner((float)world->count * area_per_body, 2);
    float largest = fminf(max_radius, corner.y / 5);
    for (uint32_t i = 0; i < world->count; i++) {
        /* Radii follow a power law: many small bodies, and a few large. */
        float rank = 1 - (float)i / (float)world->count;
        Body *body = &world->bodies[i];
        *body = (Body){.radius = fminf(MIN_RADIUS * powf(rank, -0.6f), 0.6f * largest)};
        body->centre = random_in_box(world, corner);
        body->velocity = random_in_box(world, (Vec2){drift_speed, drift_speed});
        keep_in_box(body, corner);
    }
    const Vec2 places[LAMPS] = {{-0.55f, -0.2f}, {0.6f, -0.35f}, {0.25f, 0.5f}};
    for (int lamp = 0; lamp < LAMPS; lamp++) {
        world->bodies[lamp].centre = (Vec2){places[lamp].x * corner.x, places[lamp].y * corner.y};
        world->bodies[lamp].radius = lamp_radius;
    }
    world->bodies[BOULDER] = (Body){.radius = largest};
}

/* An elastic collision, with masses in proportion to the areas. */
static void collide(Body *a, Body *b)
{
    Vec2 normal = normalise(subtract(b->centre, a->centre));
    float mass_a = a->radius * a->radius, mass_b = b->radius * b->radius;
    float closing = fmaxf(dot(subtract(a->velocity, b->velocity), normal), 0);
    float impulse = 2 * closing / (mass_a + mass_b);
    a->velocity = add_scaled(a->velocity, -impulse * mass_b, normal);
    b->velocity = add_scaled(b->velocity, impulse * mass_a, normal);
    push_apart(a, b, 0.8f);
}

static void step(World *world, const Frame *last, float seconds)
{
    for (const npr_pair *pair = last->pairs; pair < last->pairs + last->pair_count; pair++)
        collide(&world->bodies[pair->i], &world->bodies[pair->j]);
    if (world->pointer.pressed && world->picked != NO_BODY) {
        Body *held = &world->bodies[world->picked];
        held->velocity = scale(15, subtract(world->pointer.at, held->centre));
    }
    for (Body *body = world->bodies; body < world->bodies + world->count; body++) {
        /* What has been thrown slows down again. */
        float speed = fminf(length(body->velocity), top_speed);
        speed -= fmaxf(speed - 2 * drift_speed, 0) * seconds / seconds_to_settle;
        body->velocity = scale(speed, normalise(body->velocity));
        keep_in_box(body, world->corner);
        coast(body, world->corner, seconds);
    }
}

static void aim(World *world, const Frame *last)
{
    /* A press keeps hold of what the pointer was over. */
    if (last && !world->pointer.pressed) world->picked = last->hits[POINTER_RAY].body;

    for (int ray = 0; ray < POINTER_RAY; ray++) {
        float angle = 2 * PI * (float)ray / RAYS_PER_LAMP;
        Vec2 direction = {cosf(angle), sinf(angle)};
        Vec2 lamp = world->bodies[ray / RAYS_PER_LAMP].centre;
        /* From just outside the lamp, which is solid. */
        world->rays[ray] = (Ray){add_scaled(lamp, 1.01f * lamp_radius, direction), direction};
    }
    world->rays[POINTER_RAY] = (Ray){.origin = world->pointer.at};
    world->ray_count = POINTER_RAY + 1;
}

static float distance_to_wall(Ray ray, Vec2 corner)
{
    Vec2 ahead = {copysignf(corner.x, ray.direction.x), copysignf(corner.y, ray.direction.y)};
    Vec2 way = subtract(ahead, ray.origin);
    return fminf(fabsf(way.x / ray.direction.x), fabsf(way.y / ray.direction.y));
}

static Vec2 end_of_ray(const Frame *frame, int index)
{
    Ray ray = frame->world.rays[index];
    Hit hit = frame->hits[index];
    float reach = hit.body == NO_BODY ? distance_to_wall(ray, frame->world.corner) : hit.distance;
    return add_scaled(ray.origin, reach, ray.direction);
}

static void draw(const Canvas *canvas, const Frame *frame)
{
    const World *world = &frame->world;
    for (int ray = 0; ray < POINTER_RAY; ray++)
        draw_line(canvas, world->rays[ray].origin, end_of_ray(frame, ray),
                  lights[ray / RAYS_PER_LAMP], 0.28f);
    for (uint32_t i = 0; i < world->count; i++) {
        const Body *body = &world->bodies[i];
        Colour colour = i == world->picked ? green : i < LAMPS ? white : stone;
        draw_circle(canvas, body->centre, body->radius, colour, i < LAMPS ? 1 : 0.3f);
    }
    for (int ray = 0; ray < POINTER_RAY; ray++)
        if (frame->hits[ray].body != NO_BODY)
            draw_circle(canvas, end_of_ray(frame, ray), 1.3f / canvas->camera.scale,
                        lights[ray / RAYS_PER_LAMP], 1);
}

static void report(const Frame *frame, char *text, size_t room)
{
    uint32_t picked = frame->world.picked;
    int hits = 0;
    for (int ray = 0; ray < POINTER_RAY; ray++) hits += frame->hits[ray].body != NO_BODY;
    if (picked == NO_BODY)
        snprintf(text, room, "%d of %d rays hit", hits, POINTER_RAY);
    else
        snprintf(text, room, "%d of %d rays hit; picked body %u", hits, POINTER_RAY,
                 (unsigned)picked);
}

const Scene rays_scene = {
    .name = "rays",
    .caption = "One tree finds contacts, ray hits and what you point at. Drag a body or a lamp.",
    .default_count = 600,
    .default_zoom = 1,
    .method = NPR_METHOD_TREE,
    .start = start,
    .step = step,
    .aim = aim,
    .draw = draw,
    .report = report,
};
