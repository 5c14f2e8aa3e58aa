/* A million particles, carried by wandering eddies. Their contacts keep them from overlapping. */
#include "../scene.h"

enum { EDDIES = 14, ROWS = 48, COLUMNS = 2 * ROWS };

static const float area_per_particle = 1.1f, stiffness = 0.7f, seconds_to_dye = 12;
static const Colour dyes[PALETTE_SIZE] = {0x2fd5e8, 0x2a5be0, 0x5a24a8, 0xf0457a, 0xffd166};

/* The current is laid out in a tank that is 2 wide and 1 high, so it looks the same at any count.
 * It is known at the corners of a lattice. */
typedef struct Current {
    Vec2 velocity[ROWS + 1][COLUMNS + 1];
} Current;

typedef struct Eddy {
    Vec2 centre;
    float radius, speed; /* The speed's sign is the way it turns. */
} Eddy;

/* The tank is where a centre can be, and a hair more, so that none is on its far edges. */
static Vec2 tank_corner(const World *world)
{
    return scale(1.0001f, subtract(world->corner, (Vec2){MIN_RADIUS, MIN_RADIUS}));
}

static Vec2 to_tank(Vec2 corner, Vec2 point)
{
    return (Vec2){1 + point.x / corner.x, (1 + point.y / corner.y) / 2};
}

/* Each follows a Lissajous curve of its own. */
static Eddy wandering_eddy(int index, double time)
{
    double k = index;
    Vec2 centre = {1 + 0.9f * (float)sin(2.4 * k + (0.05 + 0.007 * k) * time),
                   0.5f + 0.36f * (float)sin(4.1 * k + 1 + (0.19 - 0.008 * k) * time)};
    return (Eddy){centre, 0.1f + 0.035f * (float)(index % 4), index % 2 ? 0.26f : -0.26f};
}

/* Zero along each wall, so that nothing flows through, and its negative mirror image beyond. */
static float stream_function(const Eddy *eddies, int count, Vec2 at)
{
    Vec2 inside = {2 - fabsf(2 - fabsf(at.x)), 1 - fabsf(1 - fabsf(at.y))};
    float sum = 0;
    for (const Eddy *eddy = eddies; eddy < eddies + count; eddy++) {
        Vec2 offset = scale(1 / eddy->radius, subtract(inside, eddy->centre));
        sum += eddy->speed * eddy->radius * expf(-dot(offset, offset));
    }
    return sum * tanhf(7 * sinf(PI / 2 * at.x)) * tanhf(3.5f * sinf(PI * at.y));
}

/* The curl of a stream function has no divergence, so the particles stay evenly spread. */
static void find_current(Current *current, const World *world)
{
    Vec2 corner = tank_corner(world);
    Eddy eddies[EDDIES + 1];
    int count = 0;
    for (; count < EDDIES; count++) eddies[count] = wandering_eddy(count, world->time);
    if (world->pointer.in_view)
        eddies[count++] = (Eddy){to_tank(corner, world->pointer.at), 0.08f, 0.5f};

    float stream[ROWS + 3][COLUMNS + 3]; /* With a border, for the differences. */
    for (int y = 0; y < ROWS + 3; y++)
        for (int x = 0; x < COLUMNS + 3; x++)
            stream[y][x] = stream_function(eddies, count,
                                           (Vec2){(float)(x - 1) / ROWS, (float)(y - 1) / ROWS});
    for (int y = 1; y <= ROWS + 1; y++) {
        for (int x = 1; x <= COLUMNS + 1; x++) {
            Vec2 curl = {stream[y + 1][x] - stream[y - 1][x], stream[y][x - 1] - stream[y][x + 1]};
            current->velocity[y - 1][x - 1] =
                (Vec2){ROWS * curl.x * corner.x / 2, ROWS * curl.y * corner.y};
        }
    }
}

/* Bilinear, at a point inside the tank. */
static Vec2 velocity_at(const Current *current, Vec2 in_tank)
{
    Vec2 at = scale(ROWS, in_tank);
    int x = (int)at.x, y = (int)at.y;
    const Vec2 *above = &current->velocity[y][x], *below = &current->velocity[y + 1][x];
    return lerp(lerp(above[0], above[1], at.x - (float)x),
                lerp(below[0], below[1], at.x - (float)x), at.y - (float)y);
}

/* In rows, so that neighbours in space are near in memory. */
static void start(World *world)
{
    world->corner = box_corner((float)world->count * area_per_particle, 2);
    uint32_t columns = (uint32_t)sqrtf(2 * (float)world->count);
    uint32_t rows = (world->count + columns - 1) / columns;
    for (uint32_t i = 0; i < world->count; i++) {
        uint32_t row = i / columns, column = i % columns;
        Vec2 place = {((float)column + 0.5f) / (float)columns, ((float)row + 0.5f) / (float)rows};
        Vec2 centre = {(2 * place.x - 1) * world->corner.x, (2 * place.y - 1) * world->corner.y};
        Body *body = &world->bodies[i];
        *body = (Body){.radius = MIN_RADIUS, .shade = place.y};
        body->centre = add(centre, random_in_box(world, (Vec2){0.1f, 0.1f}));
        keep_in_box(body, world->corner);
    }
}

static void step(World *world, const Frame *last, float seconds)
{
    Body *bodies = world->bodies;
    for (const npr_pair *pair = last->pairs; pair < last->pairs + last->pair_count; pair++)
        push_apart(&bodies[pair->i], &bodies[pair->j], stiffness);

    Current current;
    find_current(&current, world);
    Vec2 corner = tank_corner(world);
    for (Body *body = bodies; body < bodies + world->count; body++) {
        keep_in_box(body, world->corner);
        Vec2 in_tank = to_tank(corner, body->centre), velocity = velocity_at(&current, in_tank);
        /* Adams-Bashforth. Euler's method would fling the particles out of the eddies. */
        body->centre = add_scaled(body->centre, seconds, lerp(body->velocity, velocity, 1.5f));
        body->velocity = velocity;
        /* Each slowly takes the dye of its depth, or the colours would mix to grey. */
        body->shade += (in_tank.y - body->shade) * (seconds / seconds_to_dye);
    }
}

static void draw(const Canvas *canvas, const Frame *frame)
{
    const World *world = &frame->world;
    for (const Body *body = world->bodies; body < world->bodies + world->count; body++)
        draw_circle(canvas, body->centre, body->radius, from_palette(dyes, body->shade), 0.8f);
}

const Scene flow_scene = {
    .name = "flow",
    .caption = "Every contact is found again in every frame. Point to stir, and zoom in.",
    .default_count = 1000000,
    .default_zoom = 1,
    .search_radius = MIN_RADIUS,
    .start = start,
    .step = step,
    .draw = draw,
};
