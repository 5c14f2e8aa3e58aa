#include "table.h"

#include <math.h>
#include <stdlib.h>

static size_t value_bytes(const table *rows)
{
    return rows->type == NPR_FLOAT64 ? sizeof(double) : sizeof(float);
}

static size_t row_bytes(const table *rows)
{
    return rows->columns.count * value_bytes(rows);
}

/* NULL if memory runs out, and then `memory` is as it was. */
static void *with_room(void *memory, size_t *room, size_t needed)
{
    if (needed <= *room) return memory;
    void *grown = reallocarray(memory, 2, needed);
    if (grown) *room = 2 * needed;
    return grown;
}

static bool add_origin(table *rows, const table_row *row, failure *why)
{
    if (!isfinite(row->frame_key)) return FAIL(why, "the frame is not a finite number");
    if (row->id.length > LONGEST_ID) return FAIL(why, "the id is longer than %d bytes", LONGEST_ID);
    row_origin *origins =
        with_room(rows->origins, &rows->origin_room, (rows->count + 1) * sizeof *origins);
    if (!origins) return FAIL_NO_MEMORY(why);
    rows->origins = origins;
    rows->origins[rows->count] =
        (row_origin){.frame_key = row->frame_key,
                     .id_offset = rows->next_id_offset,
                     .row = (uint32_t)rows->count,
                     .line = row->line <= UINT32_MAX ? (uint32_t)row->line : 0};
    if (rows->columns.id == NO_COLUMN) return true;
    rows->next_id_offset += row->id.length + 1;
    bool ok = fwrite_unlocked(row->id.text, 1, row->id.length, rows->ids) == row->id.length &&
              fputc_unlocked('\0', rows->ids) != EOF;
    return ok || FAIL_NO_MEMORY(why);
}

bool table_add(table *rows, const table_row *row, failure *why)
{
    const column_map *columns = &rows->columns;
    if (rows->count == UINT32_MAX) return FAIL(why, "a table holds fewer than 2^32 rows");
    char *values = with_room(rows->values, &rows->value_room, (rows->count + 1) * row_bytes(rows));
    if (!values) return FAIL_NO_MEMORY(why);
    rows->values = values;

    void *place = values + rows->count * row_bytes(rows);
    for (size_t k = 0; k < columns->count; k++) {
        bool halve = columns->size == SIZE_DIAMETER && k == columns->dims;
        double value = halve ? row->values[k] / 2 : row->values[k];
        if (rows->type == NPR_FLOAT64)
            ((double *)place)[k] = value;
        else
            ((float *)place)[k] = (float)value;
    }
    bool has_origin = row->line || columns->id != NO_COLUMN || columns->frame != NO_COLUMN;
    if (has_origin && !add_origin(rows, row, why)) return false;
    rows->count++;
    return true;
}

static int by_frame_then_row(const void *left, const void *right)
{
    const row_origin *a = left;
    const row_origin *b = right;
    if (a->frame_key != b->frame_key) return a->frame_key < b->frame_key ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

bool table_finish(table *rows, failure *why)
{
    if (fflush(rows->ids) != 0) return FAIL_NO_MEMORY(why);
    if (rows->columns.frame == NO_COLUMN || rows->count == 0) return true;

    size_t width = row_bytes(rows);
    char *sorted = calloc(rows->count, width);
    if (!sorted) return FAIL_NO_MEMORY(why);
    qsort(rows->origins, rows->count, sizeof *rows->origins, by_frame_then_row);
    for (size_t i = 0; i < rows->count; i++)
        memcpy(sorted + i * width, rows->values + rows->origins[i].row * width, width);
    free(rows->values);
    rows->values = sorted;
    rows->value_room = rows->count * width;
    return true;
}

static npr_shapes shapes_of(const table *rows, size_t first, size_t count)
{
    const column_map *columns = &rows->columns;
    npr_shapes shapes = {
        .size = sizeof shapes, .count = count, .dims = columns->dims, .type = rows->type};
    const void *radius = &rows->radius;
    if (rows->type == NPR_FLOAT32) radius = &rows->single_radius;
    npr_view point = {.data = count ? rows->values + first * row_bytes(rows) : radius,
                      .stride = row_bytes(rows)};
    npr_view rest = point;
    rest.offset = columns->dims * value_bytes(rows);
    if (columns->size == SIZE_MAX_CORNER) {
        shapes.min[0] = point;
        shapes.max[0] = rest;
    } else {
        shapes.centres[0] = point;
        shapes.one_radius = columns->size == SIZE_GIVEN;
        shapes.radii = shapes.one_radius ? (npr_view){.data = radius} : rest;
    }
    return shapes;
}

frame table_next_frame(table *rows)
{
    size_t first = rows->next_row;
    size_t end = rows->count;
    frame out = {.index = rows->next_frame++, .assumed_columns = rows->columns.assumed};
    if (rows->columns.frame != NO_COLUMN && first < end) {
        long double key = rows->origins[first].frame_key;
        for (end = first; end < rows->count && rows->origins[end].frame_key == key;) end++;
        snprintf(out.label, sizeof out.label, "%.*Lg", key == truncl(key) ? 20 : 15, key);
    }
    rows->next_row = end;
    out.is_last = end == rows->count;
    out.shapes = shapes_of(rows, first, end - first);
    out.origins = rows->origins ? rows->origins + first : NULL;
    out.id_text = rows->columns.id == NO_COLUMN ? NULL : rows->id_text;
    return out;
}

void table_clear(table *rows)
{
    rewind(rows->ids);
    rows->count = rows->next_row = rows->next_id_offset = 0;
}

void table_destroy(table *rows)
{
    if (!rows) return;
    fclose(rows->ids);
    free(rows->id_text);
    free(rows->origins);
    free(rows->values);
    free(rows);
}

table *table_create(const read_options *options, failure *why)
{
    table *rows = malloc(sizeof *rows);
    if (rows) {
        *rows = (table){.type = NPR_FLOAT64,
                        .radius = options->radius,
                        .single_radius = (float)options->radius};
        rows->ids = open_memstream(&rows->id_text, &rows->id_bytes);
        if (rows->ids) return rows;
        free(rows);
    }
    (void)FAIL_NO_MEMORY(why);
    return NULL;
}

static bool next_frame(source *self, bool is_wanted, frame *out, failure *why)
{
    (void)is_wanted;
    (void)why;
    *out = table_next_frame((table *)self);
    return true;
}

static void destroy(source *self)
{
    table_destroy((table *)self);
}

static bool is_whole(const table *rows, size_t row, size_t k)
{
    const void *values = rows->values + row * row_bytes(rows);
    const double value = rows->type == NPR_FLOAT64 ? ((const double *)values)[k]
                                                   : (double)((const float *)values)[k];
    return value == trunc(value);
}

/* Unnamed rows such as `frame id x y` can pass for x y z r. The sign of it is an x that is always a
 * whole number, while the last coordinate mostly is not. */
static void doubt_assumed_columns(table *rows, const read_options *options)
{
    if (!rows->columns.assumed || options->rows != ROWS_OF_SHAPES) return;
    size_t fractions = 0;
    for (size_t row = 0; row < rows->count; row++) {
        if (!is_whole(rows, row, 0)) return;
        fractions += !is_whole(rows, row, rows->columns.dims - 1);
    }
    if (rows->count > 1 && 2 * fractions > rows->count)
        snprintf(rows->base.warning, WARNING_BYTES,
                 "the columns have no names and are read as %s, but the first holds only whole "
                 "numbers: if it is a frame or an id, name them with %s",
                 rows->columns.assumed, columns_option(options));
}

source *table_open(table_filler fill, byte_stream *in, const read_options *options, failure *why)
{
    table *rows = table_create(options, why);
    if (!rows) return NULL;
    rows->base = (source){.next = next_frame, .destroy = destroy};
    bool ok = fill(in, options, rows, why);
    stream_close(in);
    if (ok && !*rows->base.warning) doubt_assumed_columns(rows, options);
    if (ok && table_finish(rows, why)) return &rows->base;
    table_destroy(rows);
    return NULL;
}
