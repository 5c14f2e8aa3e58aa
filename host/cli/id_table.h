/* Numbers a file's ids, which are text, in the order that they first appear. So two ids never
 * share a number, as they could with a hash. A zeroed table is empty. */
#ifndef NEARPAIRS_ID_TABLE_H
#define NEARPAIRS_ID_TABLE_H

#include "read/source.h"

typedef struct id_table {
    void *tree;         /* For tsearch. */
    const char **texts; /* By number. */
    size_t count;
    uint64_t *frame_numbers;
} id_table;

/* Sets `shapes.ids` of a frame that has ids. They are valid until the next call. */
bool id_table_number(id_table *self, frame *data, failure *why);

void id_table_free(id_table *self);

#endif
