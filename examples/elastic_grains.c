/* A small DEM simulation on neighbour lists: elastic grains in a periodic box, in float64. It fails
 * unless energy and momentum are conserved, which a typical contact breaks if it is missed or
 * doubled for a single step. */
#include <nearpairs.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 10, GRAINS = SIDE * SIDE * SIDE, STEPS = 3000, STEPS_PER_REPORT = 500 };
static const double period = SIDE, stiffness = 400, time_step = 0.001, margin = 0.1;

/* A typical contact holds some 10^-4 of the energy. Momentum should change only by rounding. */
static const double energy_tolerance = 2e-5, momentum_tolerance = 1e-10;

/* Every grain has a mass of 1. */
typedef struct grain {
    double position[3]; /* Never wrapped into the box: the shifts take care of that. */
    double velocity[3];
    double force[3];
    double radius;
} grain;

static grain grains[GRAINS];

static double random_fraction(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state * 0x1p-32;
}

/* Apart on a cubic lattice. Each second grain cancels the momentum of the one before. */
static void place_grains(void)
{
    for (int i = 0; i < GRAINS; i++) {
        grain *g = &grains[i];
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= SIDE) {
            g->position[axis] = rest % SIDE;
            g->velocity[axis] = i % 2 ? -g[-1].velocity[axis] : 2 * random_fraction() - 1;
        }
        g->radius = 0.4 + 0.1 * random_fraction();
    }
}

static npr_status find_contacts(npr_set *set, npr_search *search, npr_result *contacts)
{
    const npr_shapes shapes = {
        .size = sizeof shapes,
        .count = GRAINS,
        .type = NPR_FLOAT64,
        .centres = {{.data = grains[0].position, .stride = sizeof(grain)}},
        .radii = {.data = &grains[0].radius, .stride = sizeof(grain)},
        .periods = {period, period, period},
    };
    /* With full lists each grain sums its own forces, and sorted ones give the same sums on every
     * backend. */
    const npr_request request = {.size = sizeof request,
                                 .lists = NPR_LISTS_FULL,
                                 .sorted = true,
                                 .shifts = true,
                                 .distances = true};
    npr_status status = npr_set_update(set, &shapes);
    return status == NPR_OK ? npr_search_run(search, set, &request, contacts) : status;
}

/* Hertz's law. Returns the elastic energy of all contacts. */
static double compute_forces(const npr_result *contacts)
{
    double energy = 0;
    for (int i = 0; i < GRAINS; i++) {
        grain *g = &grains[i];
        g->force[0] = g->force[1] = g->force[2] = 0;
        for (uint64_t k = contacts->offsets[i]; k < contacts->offsets[i + 1]; k++) {
            const grain *other = &grains[contacts->neighbours[k]];
            const double distance = contacts->distances.float64[k];
            const double overlap = fmax(g->radius + other->radius - distance, 0);
            const double push = stiffness * overlap * sqrt(overlap);
            for (int axis = 0; axis < 3; axis++) {
                double shift = period * contacts->shifts[k].periods[axis];
                double away = g->position[axis] - other->position[axis] - shift;
                g->force[axis] += push * away / distance;
            }
            energy += 0.4 * push * overlap / 2; /* The contact is in two lists. */
        }
    }
    return energy;
}

static void kick(double time)
{
    for (grain *g = grains; g < grains + GRAINS; g++)
        for (int axis = 0; axis < 3; axis++) g->velocity[axis] += time * g->force[axis];
}

static void drift(double time)
{
    for (grain *g = grains; g < grains + GRAINS; g++)
        for (int axis = 0; axis < 3; axis++) g->position[axis] += time * g->velocity[axis];
}

static double kinetic_energy(void)
{
    double sum = 0;
    for (const grain *g = grains; g < grains + GRAINS; g++)
        for (int axis = 0; axis < 3; axis++) sum += g->velocity[axis] * g->velocity[axis] / 2;
    return sum;
}

static double momentum(void)
{
    double sum[3] = {0};
    for (const grain *g = grains; g < grains + GRAINS; g++)
        for (int axis = 0; axis < 3; axis++) sum[axis] += g->velocity[axis];
    return sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
}

/* Velocity Verlet. */
static npr_status simulate(npr_set *set, npr_search *search, bool *conserved)
{
    const double first_energy = kinetic_energy();
    double energy_error = 0;
    int searches = 0;
    for (int step = 1; step <= STEPS; step++) {
        kick(time_step / 2);
        drift(time_step);
        npr_result contacts = {.size = sizeof contacts};
        npr_status status = find_contacts(set, search, &contacts);
        if (status != NPR_OK) return status;
        const double elastic_energy = compute_forces(&contacts);
        kick(time_step / 2);

        const double energy = elastic_energy + kinetic_energy();
        energy_error = fmax(energy_error, fabs(energy / first_energy - 1));
        searches += !contacts.within_margin;
        if (step % STEPS_PER_REPORT == 0)
            printf("step %4d: %ju contacts, energy %.5f\n", step, (uintmax_t)contacts.count,
                   energy);
    }
    printf("%d of %d steps needed a new search.\n", searches, STEPS);
    printf("Energy stayed within %.1e of its first value, and momentum is %.1e.\n", energy_error,
           momentum());
    *conserved = energy_error < energy_tolerance && momentum() < momentum_tolerance;
    return NPR_OK;
}

int main(void)
{
    place_grains();

    npr_context *context;
    npr_set *set = NULL;
    npr_search *search = NULL;
    const npr_set_options options = {.size = sizeof options, .margin = margin};
    bool conserved = false;
    npr_status status = npr_context_create(NULL, &context);
    if (status == NPR_OK) status = npr_set_create(context, &options, &set);
    if (status == NPR_OK) status = npr_search_create(context, &search);
    if (status == NPR_OK) status = simulate(set, search, &conserved);
    if (!conserved) fprintf(stderr, "%s\n", status ? npr_message(context) : "That is too much.");
    npr_context_destroy(context);
    return conserved ? EXIT_SUCCESS : EXIT_FAILURE;
}
