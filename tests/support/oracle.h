/* The right pairs, by the tests' own statement of the rule.
 * They come sorted by i, then j. Invalid entities pair with nothing. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "pair_list.h"
#include "scene.h"

/* Tests every pair. */
pair_list oracle_brute(const scene *s);

/* Tests the pairs that overlap along one axis, in an open world. */
pair_list oracle_sweep(const scene *s);

/* Brute force where that is quick, and the sweep for larger open scenes. Only this one applies
 * the scene's filters, its displacements and its `against`. */
pair_list oracle_pairs(const scene *s);

/* The pairs as a request has them: oriented by id, or from both ends for full lists. */
pair_list oracle_entries(const scene *s, const npr_request *request);

bool oracle_share_a_key(const scene *a, const scene *b, npr_pair pair);

uint64_t oracle_count(const scene *s);

/* Whether any of these pairs of the scene has a shift. */
bool oracle_crosses_a_face(const scene *s, const npr_pair *pairs, uint64_t count);

#endif
