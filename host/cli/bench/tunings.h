/* A list of tuning values stands for every combination of them: "a=1,2,b=3,4" is "a=1,b=3",
 * "a=2,b=3", "a=1,b=4" and "a=2,b=4". Only the library knows the names. */
#ifndef NEARPAIRS_TUNINGS_H
#define NEARPAIRS_TUNINGS_H

#include <stdbool.h>
#include <stddef.h>

/* Writes the index-th combination, which is no longer than `list`. False past the last. */
bool tuning_at(const char *list, size_t index, char *setting);

#endif
