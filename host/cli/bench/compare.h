/* Results against each other, by their median times. */
#ifndef NEARPAIRS_COMPARE_H
#define NEARPAIRS_COMPARE_H

#include <jansson.h>
#include <stdbool.h>

/* Sets two fields of `result`, each null where it does not apply:
 * - `speedup`, over the C path on one thread, with the same input, method and request;
 * - `overtakes_at`, the smallest size from which the setup is faster than that at every
 *   size up to this result's. */
void compare_with_c_path(const json_t *results, json_t *result);

/* Whether the setup was compared with the C path here, and at no larger size of the scene. */
bool is_last_comparison(const json_t *results, const json_t *result);

/* Whether other tunings were tried in this result's place, and none was faster. */
bool is_best_tuning(const json_t *results, const json_t *result);

#endif
