/* Plain searches that the library makes on the way to another's result, and the small sets of
 * edited rows that they search. Neither is in the context's lists. */
#ifndef NPR_ROW_COPIES_H
#define NPR_ROW_COPIES_H

#include "objects.h"

/* Makes row k of the copy the entity in entry k of one of the edit table's lists. */
npr_status npr_copy_rows(npr_set *set, TableColumn list, uint32_t count, RowCopy *copy);

/* Runs one of the search's helpers, in whose memory the pairs then are. `against` may be NULL. It
 * also fails for a skipped entity, and for more pairs than may be worked out ahead. */
npr_status npr_run_helper(npr_search *search, int number, npr_set *set, npr_set *against,
                          npr_result *result);

#endif
