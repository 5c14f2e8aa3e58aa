/* An SPH dam break on the C path. Both passes of a step read one Verlet list, and most steps only
 * check that it still holds. Its extra candidates do no harm, as the kernel is zero there. */
#include "experiment.h"

#include <nearpairs.h>

#include <stdio.h>
#include <stdlib.h>

static particle water[PARTICLES];
static point accelerations[PARTICLES];
static npr_context *context;

static void check(npr_status status)
{
    if (status == NPR_OK) return;
    fprintf(stderr, "%s\n", npr_message(context));
    exit(EXIT_FAILURE);
}

/* With full lists, each particle writes only its own sums, so threads could share these loops. */
static void interact(const npr_result *lists)
{
    for (int i = 0; i < PARTICLES; i++) {
        float sum = density_from(water[i].position, water[i].position);
        for (uint64_t k = lists->offsets[i]; k < lists->offsets[i + 1]; k++)
            sum += density_from(water[i].position, water[lists->neighbours[k]].position);
        water[i].density = sum;
    }
    for (int i = 0; i < PARTICLES; i++) {
        point sum = {0, 0};
        add_acceleration(&sum, water[i], water[i]);
        for (uint64_t k = lists->offsets[i]; k < lists->offsets[i + 1]; k++)
            add_acceleration(&sum, water[i], water[lists->neighbours[k]]);
        accelerations[i] = sum;
    }
}

int main(void)
{
    const npr_context_options on_cpu = {.size = sizeof on_cpu, .backend = NPR_BACKEND_CPU};
    const npr_set_options options = {.size = sizeof options, .margin = 0.15 * SUPPORT};
    npr_set *set;
    npr_search *search;
    check(npr_context_create(&on_cpu, &context));
    check(npr_set_create(context, &options, &set));
    check(npr_search_create(context, &search));

    const npr_shapes shapes = {
        .size = sizeof shapes,
        .count = PARTICLES,
        .dims = 2,
        .centres = {{.data = &water[0].position, .stride = sizeof(particle)}},
        .radii = {.data = &(float){SUPPORT / 2}},
        .one_radius = true};
    const npr_request request = {
        .size = sizeof request, .candidates = true, .lists = NPR_LISTS_FULL};
    fill_column(water);
    bool is_sound = true;
    int rebuilds = 0;
    for (int step = 1; step <= STEPS && is_sound; step++) {
        for (int i = 0; i < PARTICLES; i++) water[i] = moved(water[i], accelerations[i]);
        npr_result lists = {.size = sizeof lists};
        check(npr_set_update(set, &shapes));
        check(npr_search_run(search, set, &request, &lists));
        rebuilds += lists.rebuilt;
        interact(&lists);
        if (step % STEPS_PER_REPORT == 0) is_sound = report(water, step);
    }
    printf("The list was built %d times.\n", rebuilds);
    npr_context_destroy(context);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
