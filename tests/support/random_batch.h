/* Seeded queries that suit a scene of any scale. */
#ifndef TESTS_RANDOM_BATCH_H
#define TESTS_RANDOM_BATCH_H

#include "batch.h"
#include "random.h"

/* Whether the scene's world takes this kind. */
bool scene_takes(const scene *s, npr_query_kind kind);

npr_query_kind random_kind(rng *random, const scene *s);

/* Every query is valid, and most are within a few ulps of just touching some entity. The options
 * and the packing are random too. Masks are below 8 and groups below 3. */
batch random_batch(rng *random, const scene *s, npr_query_kind kind, uint32_t count);

/* Everyday queries at random places among the entities of a cloud, which each find a few: ranges
 * about an entity wide, the 5 nearest, rays without a limit, and cameras. */
batch plain_batch(const scene *s, npr_query_kind kind, uint32_t count, uint64_t seed);

#endif
