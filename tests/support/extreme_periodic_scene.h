/* Small periodic scenes that sit at the limits of the rule's arithmetic. */
#ifndef TESTS_EXTREME_PERIODIC_SCENE_H
#define TESTS_EXTREME_PERIODIC_SCENE_H

#include "scene.h"

/* The cell has any shape and scale. Every entity is valid, and most are within a few
 * ulps of touching some image of an earlier one. */
scene scene_extreme_periodic(variant kind, npr_reach reach, uint64_t seed);

#endif
