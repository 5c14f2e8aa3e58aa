/* A crowd that steers through a door. The search's radius is half of how far people look, so its
 * pairs are neighbours. Each person turns away from those nearby, and walks no faster than the gap
 * ahead allows. Whoever leaves on the right comes in again on the left. */
#include "../scene.h"

#include <stdio.h>

#define SIGHT 2.2f /* From centre to centre. */

enum { OBSTACLES = 6 };

static const float area_per_person = 5.5f, top_speed = 10;
static const float time_gap = 0.09f, reaction_time = 0.06f; /* In seconds. */
static const float repulsion = 2.5f, repulsion_range = 0.25f, pointer_radius = 4;
static const Colour by_speed[PALETTE_SIZE] = {0xf5484f, 0xff9447, 0xf2d65c, 0x5fd99a, 0x45c4f5};
static const Colour stone = 0x66748f;

/* An upright capsule: the points within `radius` of the segment from `top` to `bottom`. */
typedef struct Obstacle {
    float x, top, bottom, radius;
} Obstacle;

typedef struct Hall {
    float wall_x, half_door;
    Obstacle obstacles[OBSTACLES]; /* The wall on each side of the door, and pillars. */
} Hall;

/* What a person makes of the neighbours, within one step. */
typedef struct Plan {
    Vec2 heading;
    float gap; /* To the nearest person in the way. */
} Plan;

static Hall hall_of(const World *world)
{
    float size = world->corner.y, x = 0.2f * size, door = 0.14f * size + 1;
    float wall = 0.02f * size + 0.5f, pillar = 0.07f * size;
    return (Hall){.wall_x = x,
                  .half_door = door,
                  .obstacles = {{x, -size, -door - wall, wall},
                                {x, door + wall, size, wall},
                                {0.85f * size, 0, 0, pillar},
                                {1.35f * size, -0.3f * size, -0.3f * size, pillar},
                                {1.35f * size, 0.3f * size, 0.3f * size, pillar},
                                {-0.9f * size, 0, 0, 1.5f * pillar}}};
}

/* Make for the door, and then for a place of one's own on the far side. */
static Vec2 way_to_go(const World *world, const Hall *hall, uint32_t person)
{
    Vec2 at = world->bodies[person].centre;
    float lane = (float)(person * 61 % 101) / 50 - 1, opening = hall->half_door - 1;
    Vec2 door = {hall->wall_x + 1, clamp(at.y, -opening, opening)};
    Vec2 beyond = {1.5f * world->corner.x, 1.5f * lane * world->corner.y};
    return normalise(subtract(at.x < hall->wall_x ? door : beyond, at));
}

/* From the obstacle's axis to the point. */
static Vec2 offset_from(const Obstacle *obstacle, Vec2 point)
{
    return subtract(point, (Vec2){obstacle->x, clamp(point.y, obstacle->top, obstacle->bottom)});
}

/* The urge to turn from something. The offset runs from it, and is `touching` long at contact. */
static Vec2 avoid(Vec2 offset, float touching)
{
    float gap = fmaxf(length(offset) - touching, 0);
    if (gap > SIGHT) return (Vec2){0, 0};
    return scale(repulsion * expf(-gap / repulsion_range), normalise(offset));
}

static void look_ahead(Plan *plan, Vec2 to_other)
{
    bool in_the_way =
        dot(plan->heading, to_other) > 0 && fabsf(cross(plan->heading, to_other)) < 2 * MIN_RADIUS;
    if (in_the_way) plan->gap = fminf(plan->gap, length(to_other) - 2 * MIN_RADIUS);
}

static void make_plans(Plan *plans, const World *world, const Hall *hall, const Frame *last)
{
    const Body *people = world->bodies;
    const npr_pair *end = last->pairs + last->pair_count;
    for (uint32_t i = 0; i < world->count; i++) {
        Vec2 at = people[i].centre, heading = way_to_go(world, hall, i);
        for (const Obstacle *it = hall->obstacles; it < hall->obstacles + OBSTACLES; it++)
            heading = add(heading, avoid(offset_from(it, at), it->radius + MIN_RADIUS));
        if (world->pointer.in_view)
            heading = add(heading, avoid(subtract(at, world->pointer.at), pointer_radius));
        plans[i] = (Plan){heading, SIGHT};
    }
    for (const npr_pair *pair = last->pairs; pair < end; pair++) {
        Vec2 turn = avoid(subtract(people[pair->i].centre, people[pair->j].centre), 2 * MIN_RADIUS);
        plans[pair->i].heading = add(plans[pair->i].heading, turn);
        plans[pair->j].heading = subtract(plans[pair->j].heading, turn);
    }
    for (uint32_t i = 0; i < world->count; i++) plans[i].heading = normalise(plans[i].heading);
    for (const npr_pair *pair = last->pairs; pair < end; pair++) {
        Vec2 apart = subtract(people[pair->j].centre, people[pair->i].centre);
        look_ahead(&plans[pair->i], apart);
        look_ahead(&plans[pair->j], scale(-1, apart));
    }
}

static void keep_in_hall(Body *person, const World *world, const Hall *hall)
{
    for (const Obstacle *it = hall->obstacles; it < hall->obstacles + OBSTACLES; it++) {
        Vec2 offset = offset_from(it, person->centre);
        float depth = it->radius + person->radius - length(offset);
        if (depth > 0) person->centre = add_scaled(person->centre, depth, normalise(offset));
    }
    keep_in_box(person, world->corner);
}

static void start(World *world)
{
    world->corner = box_corner((float)world->count * area_per_person, 2);
    Hall hall = hall_of(world);
    float half_room = (world->corner.x + hall.wall_x - 1) / 2;
    for (Body *person = world->bodies; person < world->bodies + world->count; person++) {
        *person = (Body){.radius = MIN_RADIUS, .shade = 0.5f};
        person->centre = random_in_box(world, (Vec2){half_room, world->corner.y});
        person->centre.x += half_room - world->corner.x;
        keep_in_hall(person, world, &hall);
    }
}

static void step(World *world, const Frame *last, float seconds)
{
    static Plan plans[MAX_BODIES];
    Hall hall = hall_of(world);
    make_plans(plans, world, &hall, last);
    for (const npr_pair *pair = last->pairs; pair < last->pairs + last->pair_count; pair++)
        push_apart(&world->bodies[pair->i], &world->bodies[pair->j], 0.5f);

    for (uint32_t i = 0; i < world->count; i++) {
        Body *person = &world->bodies[i];
        Vec2 wanted = scale(clamp(plans[i].gap / time_gap, 0, top_speed), plans[i].heading);
        person->velocity = lerp(person->velocity, wanted, seconds / reaction_time);
        person->centre = add_scaled(person->centre, seconds, person->velocity);
        person->shade += (length(person->velocity) / top_speed - person->shade) * 4 * seconds;
        if (person->centre.x > world->corner.x - person->radius) {
            person->centre = (Vec2){-world->corner.x, random_within(world, world->corner.y)};
            world->arrivals++;
        }
        keep_in_hall(person, world, &hall);
    }
}

static void draw(const Canvas *canvas, const Frame *frame)
{
    const World *world = &frame->world;
    Hall hall = hall_of(world);
    for (const Obstacle *it = hall.obstacles; it < hall.obstacles + OBSTACLES; it++) {
        draw_box(canvas, (Vec2){it->x - it->radius, it->top},
                 (Vec2){it->x + it->radius, it->bottom}, stone);
        draw_circle(canvas, (Vec2){it->x, it->top}, it->radius, stone, 1);
        draw_circle(canvas, (Vec2){it->x, it->bottom}, it->radius, stone, 1);
    }
    if (world->pointer.in_view) draw_circle(canvas, world->pointer.at, pointer_radius, stone, 0.2f);
    for (const Body *person = world->bodies; person < world->bodies + world->count; person++) {
        Colour colour = from_palette(by_speed, person->shade);
        Vec2 trail = add_scaled(person->centre, -0.2f, person->velocity);
        draw_line(canvas, person->centre, trail, colour, 0.45f);
        draw_circle(canvas, person->centre, person->radius, colour, 0.7f);
    }
}

static void report(const Frame *frame, char *text, size_t room)
{
    snprintf(text, room, "%u have crossed the hall", (unsigned)frame->world.arrivals);
}

const Scene crowd_scene = {
    .name = "crowd",
    .caption = "People steer by their neighbours, and by your pointer. Red is slow.",
    .default_count = 3000,
    .default_zoom = 1,
    .search_radius = SIGHT / 2,
    .start = start,
    .step = step,
    .draw = draw,
    .report = report,
};
