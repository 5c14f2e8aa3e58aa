/* Seeded scenes of spheres, shared by the tests, `bench`, `verify` and `generate`. */
#ifndef NEARPAIRS_SCENES_H
#define NEARPAIRS_SCENES_H

#include <nearpairs.h>

typedef struct scene_random scene_random;

typedef struct scene {
    const char *name;
    const char *summary;
    uint32_t dims;
    void (*place)(scene_random *random, float *rows, size_t count);
} scene;

/* The scenes in order, then NULL. */
const scene *scene_at(size_t index);

/* NULL if no scene has this name. */
const scene *scene_named(const char *name);

/* `count` rows of x y z r, or x y r in 2D, in random order; the caller frees them. The same
 * arguments give the same rows. NULL if memory runs out. */
float *scene_generate(const scene *kind, size_t count, uint64_t seed);

/* A view of the rows that scene_generate returned. */
npr_shapes scene_shapes(const scene *kind, const float *rows, size_t count);

/* Writes a scene's rows as they are at some frame, and returns a view of them. Each entity moves
 * `step` a frame, out along a line of its own and back, so the scene keeps its density. */
npr_shapes scene_move(const npr_shapes *home, double step, uint64_t frame_number, float *rows);

#endif
