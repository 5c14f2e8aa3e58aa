/* Running scenes that have all images, a cell for each group, or types, against their oracle. */
#ifndef TESTS_IMAGE_CHECKS_H
#define TESTS_IMAGE_CHECKS_H

#include "crystal_scene.h"
#include "image_results.h"
#include "on_device.h"

/* Sorted full lists with every array that the scene can have. */
npr_request graph_of(const scene *s);

/* Runs a frame, which must be right. It supplies any callback or buffer. For NPR_OUTPUT_DEVICE, the
 * shapes are on the device too. */
void expect_images(finder *f, const scene *s, npr_request request);

/* The same for a batch of sphere queries, which are the entities of `asking`, in `asking->against`.
 */
void expect_image_queries(finder *f, const scene *asking, npr_request request);

/* A few frames of a seeded crystal, with seeded filters, set options, requests and second set. The
 * plan's count is chosen too. Returns the pairs that there were. */
uint64_t expect_any_crystal(crystal_plan plan, uint64_t seed);

/* The C path runs every variant. pocl takes seconds to compile each, so a device runs one or two.
 */
variants image_variants(void);

/* Everyday tests on the C path with one thread. The others run in CI, and the cpu profile's only in
 * the step `extended`. */
TCase *add_image_group(Suite *suite);

#endif
