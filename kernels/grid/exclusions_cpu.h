/* Exclusion keys in a CPU's scan. A run's hits are checked as one vector, against the keys in
 * sorted order, which costs a fraction of looking up each hit by its rows. */
#ifndef NPR_EXCLUSIONS_CPU_H
#define NPR_EXCLUSIONS_CPU_H

#include "scanner_cpu.h"

/* Compares the first `width` keys of each side. */
FUNCTION void exclude_in_runs(Scanner *scanner, uint32_t hitting, size_t width)
{
    const size_t own_column = scanner->own.sorted.column;
    const size_t other_column = scanner->other.sorted.column;
    GLOBAL const uint32_t *own = sorted_keys(scanner->own.exclusions, own_column);
    GLOBAL const uint32_t *others = sorted_keys(scanner->other.exclusions, other_column);
    Runs *runs = &scanner->hitting;
    for (size_t k = 0; k < hitting; k++) {
        GLOBAL const uint32_t *keys = own + runs->owner[k];
        GLOBAL const uint32_t *vectors = others + runs->begin[k];
        Mask kept = ALL_LANES;
        UNROLLED for (size_t a = 0; a < MAX_EXCLUSIONS; a++)
        {
            UNROLLED for (size_t b = 0; b < MAX_EXCLUSIONS; b++)
            {
                if (a < width && b < width)
                    kept = differing(kept, load_uints(vectors + b * other_column),
                                     splat_uint(keys[a * own_column]));
            }
        }
        runs->end[k] &= kept | (0U - (keys[0] == NO_KEY));
    }
}

/* Takes the candidates that share a key with its owner out of each hitting run. */
OUTLINED void drop_excluded(Scanner *scanner, uint32_t hitting)
{
    if (max_uint(scanner->own.exclusions.count, scanner->other.exclusions.count) <= 2)
        exclude_in_runs(scanner, hitting, 2);
    else
        exclude_in_runs(scanner, hitting, MAX_EXCLUSIONS);
}

#endif
