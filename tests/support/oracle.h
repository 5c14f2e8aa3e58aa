/* The right answer. It states the overlap rule on its own and shares no code with the library.
 * Pairs come sorted by i, then j. Invalid entities pair with nothing. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "pair_list.h"
#include "scene.h"

/* Tests every pair. */
pair_list oracle_brute(const scene *s);

/* Tests the pairs that overlap along one axis. */
pair_list oracle_sweep(const scene *s);

/* Brute force where that is quick, and the sweep for larger scenes. Only this one applies
 * the scene's filters and its `against`. */
pair_list oracle_pairs(const scene *s);

#endif
