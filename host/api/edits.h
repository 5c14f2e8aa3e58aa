/* The steps of an edit, for an update that is made of edits: see sleep.h. */
#ifndef NPR_EDITS_H
#define NPR_EDITS_H

#include "objects.h"

/* Checks that the set can be edited now, and makes its table unless it has one. */
npr_status npr_begin_edit(npr_set *set);

/* Call before overwriting an entity in the table, */
void npr_leave_row(npr_set *set, uint32_t row);

/* and this after. False if the new shape is invalid, and the set must then be updated. */
bool npr_enter_row(npr_set *set, uint32_t row);

#endif
