/* Comparing what a search gave with the oracle of images. A failure names the first difference. */
#ifndef TESTS_IMAGE_RESULTS_H
#define TESTS_IMAGE_RESULTS_H

#include "image_oracle.h"

#include <pthread.h>

/* The entries that a search delivers, in their order. Set the first three members, and zero the
 * rest. What was not asked for is zero in every entry. */
typedef struct image_audit {
    const scene *scene;
    npr_request request;
    pthread_mutex_t lock;
    image_list found;
    uint32_t rows; /* Those whose lists have come. */
    const char *fault;
} image_audit;

/* The callbacks for chunks and for neighbourhoods, whose `user` is an image_audit. */
bool audit_image_chunk(void *user, const npr_chunk *chunk);
bool audit_image_neighbours(void *user, const npr_neighbourhood *list);

/* Takes any arrays that are in the result. Fails unless the count, the reduction or the entries are
 * those that the request asks for, to the last bit. `found` stays, for the caller to free. */
void audit_images(image_audit *a, const npr_result *result);

#endif
