/* The right neighbours of a scene that has all images, a cell for each group, or types, by trying
 * every image of every pair. */
#ifndef TESTS_IMAGE_ORACLE_H
#define TESTS_IMAGE_ORACLE_H

#include "scene.h"

/* Entity i meets this image of j. The numbers are zero for boxes. */
typedef struct image_pair {
    uint32_t i, j;
    npr_shift shift;
    double square, distance, vector[3];
} image_pair;

/* Zeroed, it is empty. The caller frees the items. */
typedef struct image_list {
    image_pair *items;
    uint64_t count, capacity;
} image_list;

void image_list_append(image_list *list, image_pair item);

/* The entries of the full lists, by i, j and then the shift. Invalid entities have none. */
image_list oracle_images(const scene *s);

/* Whether a half list of one set has this entry, and not its mirror. */
bool is_in_half_list(const image_pair *p);

int compare_shifts(const npr_shift *a, const npr_shift *b);

/* The scene, with the cell of this group as its `lattice`. It shares the scene's arrays. */
scene scene_in_group(const scene *s, uint32_t group);

#endif
