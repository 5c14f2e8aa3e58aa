/* The values that options take. Messages do not name the option. */
#ifndef NEARPAIRS_VALUES_H
#define NEARPAIRS_VALUES_H

#include "options.h"
#include "report.h"

/* The words for the library's enums, by value, each ending in NULL. */
extern const char *const BACKEND_NAMES[];
extern const char *const KERNELS_NAMES[];
extern const char *const SIMD_NAMES[];
extern const char *const METHOD_NAMES[];
extern const char *const IMAGES_NAMES[];
extern const char *const REACH_NAMES[];
extern const char *const LISTS_NAMES[];
extern const char *const TYPE_NAMES[];

/* Such as "grid, tree", from a bit for each. */
phrase method_names(unsigned methods);

bool value_choice(const char *text, const char *const *names, unsigned *index, failure *why);

/* A whole number, also as 1e6, 10k or 10M. */
bool value_count(const char *text, uint64_t least, uint64_t most, uint64_t *count, failure *why);

/* K, M, G and T are powers of 1024. */
bool value_bytes(const char *text, uint64_t *bytes, failure *why);

bool value_length(const char *text, double *length, failure *why);

/* Two or three lengths, none, or box. */
bool value_periodic(const char *text, options *out, failure *why);

/* These add a list that is separated by commas. A choice sets the bit of its index. A size may be a
 * range such as 1k..10M or 1k..max, which steps through 1 and 3 times the powers of ten. */
bool value_choices(const char *list, const char *const *names, unsigned *bits, failure *why);
bool value_scenes(const char *list, options *out, failure *why);
bool value_sizes(const char *list, options *out, failure *why);
bool value_cores(const char *list, options *out, failure *why);

/* Likewise. `all` is the number of cores that the process may use. */
bool value_threads(const char *list, options *out, failure *why);

#endif
