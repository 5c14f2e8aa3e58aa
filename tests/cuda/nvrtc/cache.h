/* Compiled modules, kept on disk under a hash of all that they were made from. */
#ifndef TESTS_CACHE_H
#define TESTS_CACHE_H

#include <stdbool.h>

enum { MOST_OPTIONS = 32, PATH_BYTES = 4096, LOG_BYTES = 4096 };

/* Writes the module's path, and compiles it if it is not there. On failure, writes the compiler's
 * log too. The options end with NULL. */
bool find_or_compile(const char *source, const char *const *options, char path[PATH_BYTES],
                     char log[LOG_BYTES]);

#endif
