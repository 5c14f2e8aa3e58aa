/* Seeded choices for the suites that mix every option. */
#ifndef TESTS_CHOICES_H
#define TESTS_CHOICES_H

#include "random.h"
#include "scene.h"

/* An extreme scene of at most 200 entities. In a periodic world, it may have NPR_REACH_MAX. */
scene choose_scene(rng *random, int world, uint64_t seed);

/* Near the size of some entity, or else zero. */
double choose_length(rng *random, const scene *s);

/* Never one that needs, or might take, a tree in a world where the tree does not run. */
npr_method choose_method(rng *random, const scene *s);

npr_set_options choose_options(rng *random, const scene *s);

#endif
