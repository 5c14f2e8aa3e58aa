/* Small scenes whose coordinates and sizes come from the whole range of their type. */
#ifndef TESTS_EXTREME_SCENE_H
#define TESTS_EXTREME_SCENE_H

#include "scene.h"

/* Every entity is valid, and most are within a few ulps of touching an earlier one. */
scene scene_extreme(variant kind, uint64_t seed);

scene scene_extreme_with_reach(variant kind, npr_reach reach, uint64_t seed);

#endif
