#include "experiment.h"

#include <stdio.h>

void fill_column(particle *water)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < HEIGHT; x++)
            *water++ = (particle){.position = {(float)x + 0.5f, (float)y + 0.5f}};
}

/* Kinetic, potential and elastic. */
static double energy_of(particle a)
{
    const double ratio = fmax(a.density / (double)REST_DENSITY, 1);
    return inner(a.velocity, a.velocity) / 2 + a.position.y +
           SOUND_SPEED * SOUND_SPEED * (log(ratio) + 1 / ratio - 1);
}

/* The bounds on the flow would let a few lost neighbours pass, and this does not. */
static bool densities_match_all_pairs(const particle *water)
{
    for (int i = 0; i < PARTICLES; i++) {
        float sum = 0;
        for (int j = 0; j < PARTICLES; j++)
            sum += density_from(water[i].position, water[j].position);
        if (fabs(sum - water[i].density) > 1e-5) return false;
    }
    return true;
}

static bool holds(bool condition, const char *complaint)
{
    if (!condition) fprintf(stderr, "%s\n", complaint);
    return condition;
}

bool report(const particle *water, int step)
{
    static double last_energy = 1, last_front = HEIGHT - 0.5;
    double energy = 0, front = 0, mean_density = 0, peak_density = 0;
    for (const particle *a = water; a < water + PARTICLES; a++) {
        energy += energy_of(*a) / (PARTICLES * HEIGHT / 2.0);
        front = fmax(front, a->position.x);
        mean_density += a->density / REST_DENSITY / PARTICLES;
        peak_density = fmax(peak_density, a->density / REST_DENSITY);
    }
    /* In units of sqrt(g H). Ritter's shallow-water solution has 2, which a real front approaches
     * from below. */
    const double speed = (front - last_front) / (STEPS_PER_REPORT * TIME_STEP) / sqrt(HEIGHT);
    const double lost = last_energy - energy;
    last_energy = energy;
    last_front = front;
    printf("step %4d: energy %.4f, density %.3f on average and %.3f at most, front speed %.2f\n",
           step, energy, mean_density, peak_density, speed);

    return holds(densities_match_all_pairs(water), "A neighbour was missed or counted twice.") &&
           holds(mean_density > 0.96 && peak_density < 1.02, "The density is out of bounds.") &&
           holds(lost > 0 && energy > 0.96, "The energy rose, or fell too far.") &&
           holds(speed > (step < STEPS ? 0 : 1.5) && speed < 2, "The front has the wrong speed.");
}
