/* Which kernel variants a test runs in. pocl takes many seconds to compile the kernels of each
 * variant, and as long again for a periodic world or NPR_REACH_MAX. So the C path runs every
 * variant, and a device runs a few, unless NEARPAIRS_TEST_ALL_FORMS is 1. */
#ifndef TESTS_VARIANTS_H
#define TESTS_VARIANTS_H

#include "scene.h"

#include <check.h>

/* A bit for each variant. */
typedef unsigned variants;

#define ONLY(kind) (1U << (kind))

enum { FLOAT64_VARIANTS = 0xf0, SPHERE_VARIANTS = 0x55, BOX_VARIANTS = 0xaa, ALL_VARIANTS = 0xff };

bool on_gpu_profile(void);

/* For an open world with NPR_REACH_SUM. */
variants plain_variants(void);

/* For a periodic world, or NPR_REACH_MAX. */
variants periodic_variants(void);

/* Runs a test once for each of the variants, which it gets as `_i`. */
void add_for_variants(TCase *group, const TTest *test, variants chosen);

/* A world is a variant, plus PERIODIC unless it is open. */
enum { PERIODIC = 2 * VARIANTS_PER_TYPE };

static inline variant variant_of(int world)
{
    return world % PERIODIC;
}

/* Runs a test once for each world that has one of the variants and is run here, as `_i`. */
void add_for_worlds(TCase *group, const TTest *test, variants chosen);

/* The tree and the queries are one more program for each world, so a device runs them in two. */
variants tree_worlds(void);

bool tree_runs_in(int world);

/* As add_for_worlds, in those. */
void add_for_tree_worlds(TCase *group, const TTest *test, variants chosen);

/* The same, without the periodic ones. */
void add_for_tree_variants(TCase *group, const TTest *test, variants chosen);

/* Whose kernels search the scene. */
int world_of(const scene *s);

/* A cloud. A periodic one has a triclinic cell, and most of its entities lie outside it. */
scene scene_in_world(int world, uint32_t count, uint64_t seed);

/* The same with an orthogonal cell, where the oracle is far quicker to answer a query. */
scene scene_in_plain_world(int world, uint32_t count);

/* A group for small tests that need more than the plain float32 kernels. It counts as medium for
 * the gpu profile, whose kernels are the slowest to compile. */
TCase *add_small_group(Suite *suite);

/* A group for small tests of swept shapes. They take two more programs, so on a device it is slow.
 */
TCase *add_swept_group(Suite *suite);

#endif
