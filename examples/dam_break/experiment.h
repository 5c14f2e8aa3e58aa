/* A square column of water collapses on to a dry floor: its start, and the checks of its physics.
 */
#ifndef EXPERIMENT_H
#define EXPERIMENT_H

#include "physics.h"

#include <stdbool.h>

enum { HEIGHT = 24, PARTICLES = HEIGHT * HEIGHT, STEPS = 2000, STEPS_PER_REPORT = 200 };

void fill_column(particle *water);

/* Call it after every STEPS_PER_REPORT steps. It prints a line, and returns false if the density,
 * the energy or the front's speed is out of bounds. */
bool report(const particle *water, int step);

#endif
