/* Updates that mark most entities as asleep, on the C path.
 *
 * The first makes an edit table. Each later one compares every entity with the table, marked or
 * not, and makes an edit of each that differs. A search then costs what it does after single
 * edits: see edited_search.h. */
#ifndef NPR_SLEEP_H
#define NPR_SLEEP_H

#include "objects.h"

/* False if the set needs a whole update, which will also report anything wrong with the shapes. */
bool npr_update_by_edits(npr_set *set, const npr_shapes *given);

/* Ends a whole update. It cannot fail, since a set that ignores the marks has the same pairs. */
void npr_take_sleepers(npr_set *set, const Source *source);

#endif
