/* Seeded scenes of spheres, shared by the tests, `bench`, `verify` and `generate`. */
#ifndef NEARPAIRS_SCENES_H
#define NEARPAIRS_SCENES_H

#include <nearpairs.h>

typedef struct scene_random scene_random;

typedef struct scene {
    const char *name;
    const char *summary;
    uint32_t dims;
    double (*place)(scene_random *random, float *rows, size_t count); /* Returns the cube's side. */
} scene;

/* The scenes in order, then NULL. */
const scene *scene_at(size_t index);

/* NULL if no scene has this name. */
const scene *scene_named(const char *name);

/* `count` rows of x y z r, or x y r in 2D, in random order; the caller frees them. The same
 * arguments give the same rows. NULL if memory runs out. */
float *scene_generate(const scene *kind, size_t count, uint64_t seed);

/* Also gives the side of the cube or square, at the origin, over which they were scattered. */
float *scene_generate_in_cube(const scene *kind, size_t count, uint64_t seed, double *side);

/* A view of the rows that scene_generate returned. */
npr_shapes scene_shapes(const scene *kind, const float *rows, size_t count);

/* Writes a scene's rows, of either type, with each entity moved by `distance` in a fixed direction
 * of its own. Returns a view of them. */
npr_shapes scene_move(const npr_shapes *home, double distance, void *rows);

#endif
