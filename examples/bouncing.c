/* A simulation's frame loop: balls in a box, read in place from the program's own structs. */
#include <nearpairs.h>

#include <stdio.h>
#include <stdlib.h>

enum { BALLS = 20000, FRAMES = 10 };
static const float box_side = 40, time_step = 0.05f;

typedef struct ball {
    float position[3];
    float velocity[3];
    float radius;
} ball;

static ball balls[BALLS];

static float random_fraction(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 8) * 0x1p-24f;
}

static void scatter(ball *b)
{
    for (int axis = 0; axis < 3; axis++) {
        b->position[axis] = box_side * random_fraction();
        b->velocity[axis] = 2 * random_fraction() - 1;
    }
    b->radius = 0.25f + 0.25f * random_fraction();
}

static void push_apart(ball *a, ball *b)
{
    for (int axis = 0; axis < 3; axis++) {
        float push = (a->position[axis] - b->position[axis]) * time_step * 20;
        a->velocity[axis] += push;
        b->velocity[axis] -= push;
    }
}

static void advance(ball *b)
{
    for (int axis = 0; axis < 3; axis++) {
        float next = b->position[axis] + b->velocity[axis] * time_step;
        if (next < 0 || next > box_side)
            b->velocity[axis] = -b->velocity[axis];
        else
            b->position[axis] = next;
    }
}

static npr_status run_frame(npr_context *context, int frame)
{
    npr_shapes shapes = {
        .size = sizeof shapes,
        .count = BALLS,
        .centres = {{.data = balls[0].position, .stride = sizeof(ball)}},
        .radii = {.data = &balls[0].radius, .stride = sizeof(ball)},
    };
    /* Sorted pairs add up the pushes in the same order on every machine. */
    npr_request request = {.size = sizeof request, .sorted = true};
    npr_result result = {.size = sizeof result};
    npr_status status = npr_find_pairs(context, &shapes, &request, &result);
    if (status != NPR_OK) return status;

    for (uint64_t k = 0; k < result.count; k++)
        push_apart(&balls[result.pairs[k].i], &balls[result.pairs[k].j]);
    for (int i = 0; i < BALLS; i++) advance(&balls[i]);
    printf("frame %d: %ju contacts\n", frame, (uintmax_t)result.count);
    return NPR_OK;
}

int main(void)
{
    for (int i = 0; i < BALLS; i++) scatter(&balls[i]);

    npr_context *context;
    npr_status status = npr_context_create(NULL, &context);
    for (int frame = 0; frame < FRAMES && status == NPR_OK; frame++)
        status = run_frame(context, frame);
    if (status != NPR_OK) fprintf(stderr, "%s\n", npr_message(context));
    npr_context_destroy(context);
    return status == NPR_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
