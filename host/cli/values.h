/* The values that options take. Messages do not name the option. */
#ifndef NEARPAIRS_VALUES_H
#define NEARPAIRS_VALUES_H

#include "options.h"

/* The words for the library's enums, by value, each ending in NULL. */
extern const char *const BACKEND_NAMES[], *const KERNELS_NAMES[], *const SIMD_NAMES[],
                                                                      *const METHOD_NAMES[];

bool value_choice(const char *text, const char *const *names, unsigned *index, failure *why);

/* A whole number, also as 1e6, 10k or 10M. */
bool value_count(const char *text, uint64_t least, uint64_t most, uint64_t *count, failure *why);

/* K, M, G and T are powers of 1024. */
bool value_bytes(const char *text, uint64_t *bytes, failure *why);

bool value_length(const char *text, double *length, failure *why);

/* These append a list that is separated by commas. */
bool value_scenes(const char *list, options *out, failure *why);
bool value_sizes(const char *list, options *out, failure *why);

#endif
