#include "table.h"

#include <math.h>
#include <stdlib.h>

/* The one place where a file's numbers lose precision. */
static bool round_to_float(long double value, float *rounded, failure *why)
{
    *rounded = (float)value;
    if (isinf(*rounded) && !isinf(value))
        return FAIL(why, "%Lg is beyond the range of float32, which ends near 3.4e38", value);
    return true;
}

static bool grow(table *rows, bool with_origins, failure *why)
{
    if (rows->count == UINT32_MAX) return FAIL(why, "a table holds fewer than 2^32 rows");
    size_t capacity = rows->capacity ? 2 * rows->capacity : 1024;
    if (capacity > UINT32_MAX) capacity = UINT32_MAX;
    float *values = reallocarray(rows->values, capacity, rows->columns.count * sizeof *values);
    if (!values) return FAIL_NO_MEMORY(why);
    rows->values = values;
    if (with_origins) {
        row_origin *origins = reallocarray(rows->origins, capacity, sizeof *origins);
        if (!origins) return FAIL_NO_MEMORY(why);
        rows->origins = origins;
    }
    rows->capacity = capacity;
    return true;
}

static bool add_origin(table *rows, const table_row *row, failure *why)
{
    if (!isfinite(row->frame_key)) return FAIL(why, "the frame is not a finite number");
    rows->origins[rows->count] = (row_origin){.frame_key = row->frame_key,
                                              .id_offset = rows->next_id_offset,
                                              .row = (uint32_t)rows->count,
                                              .line = row->line};
    if (rows->columns.id == NO_COLUMN) return true;
    rows->next_id_offset += row->id.length + 1;
    bool ok = fwrite(row->id.text, 1, row->id.length, rows->ids) == row->id.length &&
              fputc('\0', rows->ids) != EOF;
    return ok || FAIL_NO_MEMORY(why);
}

/* A radius, or a box's longest side: its other sides may be flat by design. */
static long double size_of(const table *rows, const table_row *row)
{
    const column_map *columns = &rows->columns;
    const long double *rest = row->values + columns->dims;
    if (columns->size == SIZE_GIVEN) return rows->radius;
    if (columns->size != SIZE_MAX_CORNER) return columns->size == SIZE_DIAMETER ? *rest / 2 : *rest;
    long double longest = 0;
    for (size_t axis = 0; axis < columns->dims; axis++)
        longest = fmaxl(longest, rest[axis] - row->values[axis]);
    return longest;
}

/* A point has no size to compare with, so it never warns. */
static void warn_of_rounding(table *rows, const table_row *row, const float *rounded)
{
    const column_map *columns = &rows->columns;
    char *warning = rows->base.warnings[WARNING_ROUNDING];
    size_t coordinates = columns->size == SIZE_MAX_CORNER ? columns->count : columns->dims;
    long double size = size_of(rows, row);
    for (size_t k = 0; k < coordinates && size > 0 && !*warning; k++) {
        long double moved = fabsl(row->values[k] - rounded[k]);
        if (moved > size / 100)
            snprintf(warning, WARNING_BYTES,
                     "%s %zu: rounding to float32 moves %.12Lg by %.2Lg, against a size of %.3Lg, "
                     "so pairs may be wrong: subtract an origin from the coordinates",
                     row->line ? "line" : "row", row->line ? row->line : rows->count,
                     row->values[k], moved, size);
    }
}

bool table_add(table *rows, const table_row *row, failure *why)
{
    const column_map *columns = &rows->columns;
    bool with_origins = row->line || columns->id != NO_COLUMN || columns->frame != NO_COLUMN;
    if (rows->count == rows->capacity && !grow(rows, with_origins, why)) return false;

    float *values = rows->values + rows->count * columns->count;
    for (size_t k = 0; k < columns->count; k++) {
        bool halve = columns->size == SIZE_DIAMETER && k == columns->dims;
        if (!round_to_float(halve ? row->values[k] / 2 : row->values[k], &values[k], why))
            return false;
    }
    warn_of_rounding(rows, row, values);
    if (with_origins && !add_origin(rows, row, why)) return false;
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

    size_t width = rows->columns.count;
    float *sorted = calloc(rows->count, width * sizeof *sorted);
    if (!sorted) return FAIL_NO_MEMORY(why);
    qsort(rows->origins, rows->count, sizeof *rows->origins, by_frame_then_row);
    for (size_t i = 0; i < rows->count; i++)
        memcpy(sorted + i * width, rows->values + rows->origins[i].row * width,
               width * sizeof *sorted);
    free(rows->values);
    rows->values = sorted;
    return true;
}

static npr_shapes shapes_of(const table *rows, size_t first, size_t count)
{
    const column_map *columns = &rows->columns;
    npr_shapes shapes = {.size = sizeof shapes, .count = count, .dims = columns->dims};
    npr_view point = {.data = count ? rows->values + first * columns->count : &rows->radius,
                      .stride = columns->count * sizeof(float)};
    npr_view rest = point;
    rest.offset = columns->dims * sizeof(float);
    if (columns->size == SIZE_MAX_CORNER) {
        shapes.min[0] = point;
        shapes.max[0] = rest;
    } else {
        shapes.centres[0] = point;
        shapes.one_radius = columns->size == SIZE_GIVEN;
        shapes.radii = shapes.one_radius ? (npr_view){.data = &rows->radius} : rest;
    }
    return shapes;
}

static bool next_frame(source *self, frame *out, failure *why)
{
    (void)why;
    table *rows = (table *)self;
    size_t first = rows->next_row;
    size_t end = rows->count;
    *out = (frame){.index = rows->next_frame++};
    if (rows->columns.frame != NO_COLUMN && first < end) {
        long double key = rows->origins[first].frame_key;
        for (end = first; end < rows->count && rows->origins[end].frame_key == key;) end++;
        snprintf(out->label, sizeof out->label, "%.*Lg", key == truncl(key) ? 20 : 15, key);
    }
    rows->next_row = end;
    out->is_last = end == rows->count;
    out->shapes = shapes_of(rows, first, end - first);
    out->origins = rows->origins ? rows->origins + first : NULL;
    out->id_text = rows->columns.id == NO_COLUMN ? NULL : rows->id_text;
    return true;
}

static void destroy(source *self)
{
    table *rows = (table *)self;
    if (rows->ids) fclose(rows->ids);
    free(rows->id_text);
    free(rows->origins);
    free(rows->values);
    free(rows);
}

table *table_create(const read_options *options, failure *why)
{
    float radius = 0;
    if (!round_to_float(options->radius, &radius, why)) return NULL;
    table *rows = malloc(sizeof *rows);
    if (rows) {
        *rows = (table){.base = {.next = next_frame, .destroy = destroy}, .radius = radius};
        rows->ids = open_memstream(&rows->id_text, &rows->id_bytes);
        if (rows->ids) return rows;
        free(rows);
    }
    (void)FAIL_NO_MEMORY(why);
    return NULL;
}
