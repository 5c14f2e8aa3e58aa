/* Seeded scenes that try to make a method slow. */
#ifndef TESTS_UNEVEN_SCENE_H
#define TESTS_UNEVEN_SCENE_H

#include "scene.h"

/* A mix of a few populations, each in consecutive rows. They fill cubes, planes, lines or specks,
 * near or far, and may be long, infinite, duplicated or of no size. The whole may be tiny or huge,
 * and have groups. `world` is as in variants.h. */
scene scene_uneven(int world, uint32_t count, uint64_t seed);

#endif
