/* Scenes whose reach may span many periodic cells. */
#ifndef TESTS_CRYSTAL_SCENE_H
#define TESTS_CRYSTAL_SCENE_H

#include "scene.h"

#define COPPER_EDGE 3.615

/* Face-centred cubic copper, `repeats` cells of four atoms along each axis, with all images. */
scene scene_copper(variant kind, uint32_t repeats, double cutoff);

typedef struct crystal_plan {
    variant kind;
    uint32_t count;
    npr_images images;
    uint32_t lattice_count, type_count; /* Zero for one cell, and for radii. */
} crystal_plan;

/* Cells of any shear and any open directions, and a reach from a small part of one to many. The
 * entities may be far outside their cell, and many are within ulps of touching some image. */
scene scene_crystal(crystal_plan plan, uint64_t seed);

/* The greatest distance at which two of its entities touch. */
double crystal_reach(const scene *s);

/* Takes the last `count` entities, with their labels, out of `s`. */
scene scene_split(scene *s, uint32_t count);

/* A group of `each` entities for each of `lattice_count` sheared cells, of which no
 * two are alike, with a least width of about 4 and radii of 0.5. Their rows are mixed. */
scene scene_batch(variant kind, uint32_t lattice_count, uint32_t each);

/* Gives the entities random types in place of their radii. `cutoffs` is copied. */
void scene_give_types(scene *s, uint32_t type_count, const double *cutoffs);

#endif
