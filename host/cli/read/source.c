#include "source.h"

#include "npy.h"
#include "table.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>

/* Memory follows the bytes that arrive, never a size that the file claims. */
static bool read_all(FILE *stream, char **bytes, size_t *length, failure *why)
{
    for (size_t capacity = 1U << 16;; capacity *= 2) {
        char *grown = realloc(*bytes, capacity);
        if (!grown) return FAIL_NO_MEMORY(why);
        *bytes = grown;
        *length += fread(grown + *length, 1, capacity - *length, stream);
        if (ferror(stream)) return FAIL(why, "%s", strerror(errno));
        if (*length < capacity) return true;
    }
}

static bool fill_table(span file, const read_options *options, table *rows, failure *why)
{
    if (span_starts(file, NPY_MAGIC)) return npy_read(file, options, rows, why);
    return text_read(file, options, rows, why);
}

/* A table is read whole, because the rows of one frame may lie anywhere in it. */
source *source_open(FILE *stream, const read_options *options, failure *why)
{
    char *bytes = NULL;
    size_t length = 0;
    table *rows = table_create(options, why);
    if (!rows) return NULL;
    bool ok = read_all(stream, &bytes, &length, why) &&
              fill_table((span){bytes, length}, options, rows, why);
    free(bytes);
    if (ok && table_finish(rows, why)) return &rows->base;
    rows->base.destroy(&rows->base);
    return NULL;
}
