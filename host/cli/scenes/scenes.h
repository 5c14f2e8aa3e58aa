/* Seeded scenes of spheres or boxes, shared by the tests, `bench`, `verify` and `generate`. */
#ifndef NEARPAIRS_SCENES_H
#define NEARPAIRS_SCENES_H

#include <nearpairs.h>

typedef struct scene_random scene_random;
typedef struct scene_rows scene_rows;

typedef struct scene {
    const char *name;
    const char *summary;
    uint32_t dims;
    bool boxes;
    double (*place)(scene_random *random, scene_rows *rows); /* Returns the cube's side. */
} scene;

enum { SCENE_WIDEST_ROW = 6 };

/* The values in a row: a centre and a radius, or a min corner and a max corner. */
static inline size_t scene_row_width(const scene *kind)
{
    return kind->boxes ? 2 * kind->dims : kind->dims + 1;
}

/* The scenes in order, then NULL. */
const scene *scene_at(size_t index);

/* NULL if no scene has this name. */
const scene *scene_named(const char *name);

/* `count` rows in random order; the caller frees them. The same arguments give the same rows.
 * NULL if memory runs out. */
float *scene_generate(const scene *kind, size_t count, uint64_t seed);

/* Only the rows from `first` up to `end`, though it takes the time of all. Also gives the side of
 * the cube or square, at the origin, over which they were scattered, or zero if there is none. */
float *scene_generate_slice(const scene *kind, size_t count, uint64_t seed, size_t first,
                            size_t end, double *side);

/* A view of the rows that scene_generate returned. */
npr_shapes scene_shapes(const scene *kind, const float *rows, size_t count);

/* Writes a scene's rows, of either type, with each entity moved by `distance` in a fixed direction
 * of its own. Returns a view of them. */
npr_shapes scene_move(const npr_shapes *home, double distance, void *rows);

#endif
