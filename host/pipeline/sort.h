/* Sorting two-word items, such as pairs, by radix passes. */
#ifndef NPR_SORT_H
#define NPR_SORT_H

#include "digits.h"
#include "launch.h"

typedef struct {
    SortArguments arguments; /* The items are in `from`. */
    Passes each_word;
} PairSort;

/* Runs some of the passes, and returns the sort with its sides as they leave them. */
PairSort npr_sort_passes(const Chain *chain, PairSort sort, Range passes);

/* Runs them all, which leaves the items where they began. */
static inline void sort_items(const Chain *chain, PairSort sort)
{
    npr_sort_passes(chain, sort, (Range){0, 2 * sort.each_word.count});
}

#endif
