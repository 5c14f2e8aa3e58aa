/* DEM with friction: pyramids of four balls ride on a conveyor belt, held up by static friction.
 *
 * Each contact has a tangential spring, kept in the slot of its pair in the Verlet list. The belt's
 * motion has that list rebuilt again and again, and the rows are reordered too. The program fails
 * unless the pyramids stand and fall as statics says. A lost spring makes them creep. */
#include "vector.h"

#include <nearpairs.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 10, BALLS = 4 * SIDE * SIDE, MAX_PAIRS = 8 * BALLS };
enum { STEPS = 4000, STEPS_PER_SORT = 500 };

/* A ball's mass and weight are 1. */
static const double radius = 0.5, inertia = 0.1, stiffness = 1e4, damping = 40;
/* A top ball's height above the others, and how far it may sink. Elasticity takes 1.84e-4. */
static const double rise = 0.81, sag = 1.9e-4;
static const double time_step = 0.002, margin = 0.1;
static const vector up = {0, 0, 1}, belt_velocity = {0.6, 0.8, 0};

typedef struct ball {
    uint64_t id;
    vector position, velocity, spin, force, torque, belt_spring;
} ball;

static ball balls[BALLS];
static vector springs[MAX_PAIRS]; /* One for each candidate. */
static npr_context *context;

static void check(npr_status status)
{
    if (status == NPR_OK) return;
    fprintf(stderr, "%s\n", npr_message(context));
    exit(EXIT_FAILURE);
}

/* One ball rests on three, which do not quite touch each other. */
static void stack_balls(void)
{
    const double spread = sqrt(4 * radius * radius - rise * rise);
    for (int i = 0; i < BALLS; i++) {
        const div_t place = div(i / 4, SIDE);
        const double angle = i * acos(-0.5) + place.rem + place.quot; /* In thirds of a turn. */
        const vector centre = {2.3 * place.rem, 2.3 * place.quot, radius};
        const vector offset =
            i % 4 ? scale(spread, (vector){cos(angle), sin(angle), 0}) : scale(rise, up);
        balls[i] = (ball){.id = i, .position = add(centre, offset), .velocity = belt_velocity};
    }
}

/* Keeps neighbours close in memory. The next search notices, and rebuilds its list. */
static void sort_balls(npr_set *set)
{
    static uint32_t rows[BALLS];
    static ball old[BALLS];
    check(npr_set_order(set, rows));
    memcpy(old, balls, sizeof old);
    for (int i = 0; i < BALLS; i++) balls[i] = old[rows[i]];
}

/* After a rebuild, moves each spring to its pair's new slot. */
static void carry_springs(const npr_result *candidates)
{
    static vector old[MAX_PAIRS];
    memcpy(old, springs, sizeof old);
    for (uint64_t k = 0; k < candidates->count; k++) {
        const uint32_t slot = candidates->previous_slots[k];
        springs[k] = slot == NPR_NO_SLOT ? zero : old[slot];
    }
}

/* A spring and a dashpot in each direction, under Coulomb's limit. `normal` points from b to a. */
static void touch(ball *a, ball *b, vector normal, double overlap, double friction, vector *spring)
{
    if (overlap <= 0) {
        *spring = zero;
        return;
    }
    const vector arm = scale(-radius, normal);
    const vector slip = add(subtract(a->velocity, b->velocity), cross(add(a->spin, b->spin), arm));
    const double push = fmax(stiffness * overlap - damping * dot(slip, normal), 0);

    *spring = tangential(add(*spring, scale(time_step, slip)), normal);
    vector shear = subtract(scale(-stiffness, *spring), scale(damping, tangential(slip, normal)));
    if (length(shear) > friction * push) {
        shear = scale(friction * push / length(shear), shear);
        *spring = scale(-1 / stiffness, shear);
    }
    const vector force = add(scale(push, normal), shear), torque = cross(arm, shear);
    a->force = add(a->force, force);
    b->force = subtract(b->force, force);
    a->torque = add(a->torque, torque);
    b->torque = add(b->torque, torque);
}

static void advance(const npr_result *candidates, double friction)
{
    for (uint64_t k = 0; k < candidates->count; k++) {
        ball *a = &balls[candidates->pairs[k].i], *b = &balls[candidates->pairs[k].j];
        const vector apart = subtract(a->position, b->position);
        const double distance = length(apart);
        touch(a, b, scale(1 / distance, apart), 2 * radius - distance, friction, &springs[k]);
    }
    ball belt = {.velocity = belt_velocity};
    for (ball *a = balls; a < balls + BALLS; a++) {
        touch(a, &belt, up, radius - a->position.z, friction, &a->belt_spring);
        a->velocity = add(a->velocity, scale(time_step, subtract(a->force, up)));
        a->spin = add(a->spin, scale(time_step / inertia, a->torque));
        a->position = add(a->position, scale(time_step, a->velocity));
        a->force = a->torque = zero;
    }
}

static int count_standing(void)
{
    int count = 0;
    for (int i = 0; i < BALLS; i++) count += balls[i].position.z > radius + rise - sag;
    return count;
}

/* Returns the number of pyramids that are left. */
static int simulate(double friction)
{
    const npr_shapes shapes = {.size = sizeof shapes,
                               .count = BALLS,
                               .type = NPR_FLOAT64,
                               .centres = {{.data = &balls[0].position, .stride = sizeof(ball)}},
                               .ids = {.data = &balls[0].id, .stride = sizeof(ball)},
                               .radii = {.data = &radius},
                               .one_radius = true};
    /* A spring acts on its pair's first ball, which must stay the first when the rows change. */
    npr_request request = {
        .size = sizeof request, .candidates = true, .oriented_by_id = true, .max_pairs = MAX_PAIRS};
    const npr_set_options options = {.size = sizeof options, .margin = margin};
    const npr_context_options on_cpu = {.size = sizeof on_cpu, .backend = NPR_BACKEND_CPU};
    npr_set *set;
    npr_search *search;
    check(npr_context_create(&on_cpu, &context));
    check(npr_set_create(context, &options, &set));
    check(npr_search_create(context, &search));
    check(npr_history_create(context, &request.history));

    stack_balls();
    int rebuilds = 0;
    for (int step = 1; step <= STEPS; step++) {
        npr_result candidates = {.size = sizeof candidates};
        check(npr_set_update(set, &shapes));
        check(npr_search_run(search, set, &request, &candidates));
        if (candidates.rebuilt) carry_springs(&candidates);
        rebuilds += candidates.rebuilt;
        advance(&candidates, friction);
        if (step % STEPS_PER_SORT == 0) sort_balls(set);
    }
    npr_context_destroy(context);
    const int standing = count_standing();
    printf("Friction %.2f: %d pyramids stand after %d steps and %d rebuilds.\n", friction, standing,
           STEPS, rebuilds);
    return standing;
}

/* The top ball meets the others at 36 degrees from the vertical. They roll away unless the
 * coefficient of friction is at least the tangent of half that angle, 0.324. */
int main(void)
{
    return simulate(0.34) == SIDE * SIDE && simulate(0.31) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
