/* How a uniform grid finds pairs. Circles drift through each other, over the library's cells. */
#include "../cells.h"
#include "../scene.h"

static const float area_per_circle = 6, top_speed = 1.5f;
static const Colour green = 0x3ecf7a, red = 0xf5484f;

static void start(World *world)
{
    world->corner = box_corner((float)world->count * area_per_circle, 1.6f);
    Vec2 room = subtract(world->corner, (Vec2){MIN_RADIUS, MIN_RADIUS});
    for (Body *body = world->bodies; body < world->bodies + world->count; body++) {
        *body = (Body){.centre = random_in_box(world, room), .radius = MIN_RADIUS};
        body->velocity = random_in_box(world, (Vec2){top_speed, top_speed});
    }
}

static void step(World *world, const Frame *last, float seconds)
{
    (void)last;
    for (uint32_t i = 0; i < world->count; i++) coast(&world->bodies[i], world->corner, seconds);
}

static void draw(const Canvas *canvas, const Frame *frame)
{
    draw_cells(canvas, frame);
    for (uint32_t i = 0; i < frame->world.count; i++)
        draw_circle(canvas, frame->world.bodies[i].centre, MIN_RADIUS,
                    frame->in_pair[i] ? red : green, 0.55f);
}

const Scene grid_scene = {
    .name = "grid",
    .caption = "Red circles overlap. Point at one to see its stencil. Press . for square cells.",
    .default_count = 2000,
    .default_zoom = 2.5f,
    .method = NPR_METHOD_GRID,
    .start = start,
    .step = step,
    .draw = draw,
};
