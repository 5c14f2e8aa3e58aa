/* Shapes for tests, written once for all four forms. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include <nearpairs.h>

typedef enum form { SPHERES_3D, BOXES_3D, SPHERES_2D, BOXES_2D, FORM_COUNT } form;

static inline bool has_boxes(form kind)
{
    return kind == BOXES_3D || kind == BOXES_2D;
}

static inline uint32_t dims_of(form kind)
{
    return kind == SPHERES_3D || kind == BOXES_3D ? 3 : 2;
}

/* A table with one row an entity: the centre and the radius, or the min and max corners. */
typedef struct scene {
    char name[96]; /* For failure messages. */
    bool boxes;
    uint32_t dims;
    uint32_t width;
    uint32_t count;
    float *rows;
    uint32_t *categories, *masks, *groups; /* Each may be NULL, */
    uint64_t *ids;                         /* as may these. The scene owns all four. */
    const struct scene *against;           /* If set, only the pairs between the two count. */
} scene;

/* `count` points at the origin, so every two of them pair. */
scene scene_pile(form kind, uint32_t count);

/* Radii in [0.25, 0.5] and a few pairs an entity, spread evenly in a cube around the origin. */
scene scene_cloud(form kind, uint32_t count, uint64_t seed);

/* The same radii, with centres within `extent` / 2 of the origin on each axis. */
scene scene_block(form kind, uint32_t count, const float extent[3], uint64_t seed);

void scene_free(scene *s);

float *scene_row(const scene *s, uint32_t i);

/* Makes entity i that sphere, or the cube around it. */
void scene_put(scene *s, uint32_t i, const float centre[3], float radius);

/* Keeps entity i's centre. */
void scene_resize(scene *s, uint32_t i, float radius);

void scene_move(scene *s, uint32_t i, uint32_t axis, float distance);

/* A random value below `limit` for each entity. */
uint32_t *scene_labels(const scene *s, uint32_t limit, uint64_t seed);

/* Views into the scene's rows. */
npr_shapes scene_shapes(const scene *s);

#endif
