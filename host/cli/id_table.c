#include "id_table.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct known_id {
    const char *text; /* In the tree, it follows this in the same allocation. */
    uint64_t number;
} known_id;

static int by_text(const void *left, const void *right)
{
    return strcmp(((const known_id *)left)->text, ((const known_id *)right)->text);
}

/* NULL if memory runs out. `texts` has room for one more. */
static const known_id *find_or_add(id_table *self, const char *text)
{
    known_id *const *known = tfind(&(known_id){.text = text}, &self->tree, by_text);
    if (known) return *known;
    size_t bytes = strlen(text) + 1;
    known_id *added = malloc(sizeof *added + bytes);
    if (!added) return NULL;
    *added = (known_id){memcpy(added + 1, text, bytes), self->count};
    if (!tsearch(added, &self->tree, by_text)) {
        free(added);
        return NULL;
    }
    self->texts[self->count++] = added->text;
    return added;
}

bool id_table_number(id_table *self, frame *data, failure *why)
{
    size_t rows = data->shapes.count;
    if (!data->id_text || rows == 0) return true;
    const char **texts = reallocarray(self->texts, self->count + rows, sizeof *texts);
    if (texts) self->texts = texts;
    free(self->frame_numbers);
    self->frame_numbers = calloc(rows, sizeof *self->frame_numbers);
    if (!texts || !self->frame_numbers) return FAIL_NO_MEMORY(why);
    for (size_t row = 0; row < rows; row++) {
        const known_id *id = find_or_add(self, frame_id(data, row));
        if (!id) return FAIL_NO_MEMORY(why);
        self->frame_numbers[row] = id->number;
    }
    data->shapes.ids.data = self->frame_numbers;
    return true;
}

void id_table_free(id_table *self)
{
    tdestroy(self->tree, free);
    free(self->texts);
    free(self->frame_numbers);
}
