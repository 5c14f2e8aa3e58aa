#include "npy.h"

#include "binary.h"
#include "table.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct npy_array {
    binary_type type;
    bool fortran_order;
    uint64_t rows, columns;
    bool is_stack; /* Of shape (N, 4, 4): each matrix is a row of 16. */
    span data;
} npy_array;

/* What follows `key` in the header's Python dictionary; empty if it is not there. */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    if (!at) return "";
    at += strlen(key);
    at += strspn(at, "'\" ");
    return *at == ':' ? at + 1 + strspn(at + 1, " ") : "";
}

static bool parse_type(const char *text, npy_array *array, failure *why)
{
    if (*text == '[') return FAIL(why, "the array has named fields: save a plain 2D array");
    if (!is_one_of(*text, "'\"")) return FAIL(why, "the .npy header has no 'descr'");
    span type = {text + 1, strcspn(text + 1, "'\"")};
    if (type.length != 3 || !is_one_of(type.text[0], "<>|") || !islower((unsigned char)text[2]) ||
        !span_among(span_after(type, 1), "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8"))
        return FAIL(why, "the array's type is '%.*s': save floats or integers of up to 64 bits",
                    EXCERPT(type));
    array->type = (binary_type){type.text[1], (size_t)(type.text[2] - '0'), type.text[0] == '>'};
    return true;
}

/* A query may also be saved alone, with one axis. */
static bool parse_shape(const char *text, const read_options *options, npy_array *array,
                        failure *why)
{
    if (*text != '(') return FAIL(why, "the .npy header has no 'shape'");
    uint64_t extents[3] = {0};
    const char *at = text + 1 + strspn(text + 1, " ");
    size_t found = 0;
    for (; found < 3 && isdigit((unsigned char)*at); found++) {
        char *end = NULL;
        extents[found] = strtoull(at, &end, 10);
        at = end + strspn(end, "L, ");
    }
    span shape = {text, strcspn(text, ")")};
    const char *noun = options->are_queries ? "query" : "entity";
    bool is_alone = options->are_queries && found == 1;
    array->is_stack = options->rows == ROWS_OF_MATRICES && extents[1] == 4 && extents[2] == 4;
    if ((found != 2 && !is_alone && !array->is_stack) || *at != ')')
        return FAIL(why, "the array's shape is %.*s): it needs two axes, with one %s a row%s",
                    EXCERPT(shape), noun,
                    options->rows == ROWS_OF_MATRICES ? ", or the shape (N, 4, 4)" : "");
    array->rows = is_alone ? 1 : extents[0];
    array->columns = array->is_stack ? 16 : extents[found - 1];
    if (array->columns == 0 || array->columns > MAX_COLUMNS)
        return FAIL(why, "the array's shape is %.*s): it needs one %s a row, of 2 to %d values",
                    EXCERPT(shape), noun, MAX_COLUMNS);
    return true;
}

static bool parse_dictionary(const char *header, const read_options *options, npy_array *array,
                             failure *why)
{
    span order = span_of(value_of(header, "fortran_order"));
    array->fortran_order = span_starts(order, "True");
    if (!array->fortran_order && !span_starts(order, "False"))
        return FAIL(why, "the .npy header has no 'fortran_order'");
    return parse_type(value_of(header, "descr"), array, why) &&
           parse_shape(value_of(header, "shape"), options, array, why);
}

static bool parse_header(span file, const read_options *options, npy_array *array, failure *why)
{
    enum { VERSION_AT = 6, LENGTH_AT = 8, SHORTEST = 12 };
    if (file.length < SHORTEST) return FAIL(why, "truncated inside the .npy header");
    int version = (unsigned char)file.text[VERSION_AT];
    if (version < 1 || version > 3) return FAIL(why, ".npy version %d is not 1, 2 or 3", version);
    size_t length_bytes = version == 1 ? 2 : 4;
    size_t length = binary_bits(file.text + LENGTH_AT, length_bytes, false);
    span rest = span_after(file, LENGTH_AT + length_bytes);
    if (length > rest.length) return FAIL(why, "truncated inside the .npy header");
    array->data = span_after(rest, length);

    char *header = strndup(rest.text, length);
    if (!header) return FAIL_NO_MEMORY(why);
    bool ok = parse_dictionary(header, options, array, why);
    free(header);
    return ok;
}

static bool check_length(const npy_array *array, failure *why)
{
    size_t row_bytes = array->columns * array->type.bytes;
    size_t rows_held = array->data.length / row_bytes;
    if (rows_held < array->rows)
        return FAIL(why,
                    "truncated: the header declares %" PRIu64 " rows, but there is data for %zu",
                    array->rows, rows_held);
    size_t extra = array->data.length - array->rows * row_bytes;
    return extra == 0 || FAIL(why, "%zu bytes follow the array: save one array a file", extra);
}

static long double element(const npy_array *array, size_t row, size_t column)
{
    if (array->is_stack && array->fortran_order) column = column % 4 * 4 + column / 4;
    size_t index =
        array->fortran_order ? column * array->rows + row : row * array->columns + column;
    return binary_value(array->data.text + index * array->type.bytes, array->type);
}

static bool add_row(const npy_array *array, size_t index, table *rows, failure *why)
{
    const column_map *map = &rows->columns;
    char id[48];
    table_row row = {0};
    for (size_t k = 0; k < map->count; k++)
        row.values[k] = (double)element(array, index, map->values[k]);
    if (map->frame != NO_COLUMN) row.frame_key = element(array, index, map->frame);
    if (map->id != NO_COLUMN) {
        snprintf(id, sizeof id, "%.20Lg", element(array, index, map->id));
        row.id = span_of(id);
    }
    return table_add(rows, &row, why) || FAIL_AT(why, "row %zu", index);
}

static bool fill_table(byte_stream *in, const read_options *options, table *rows, failure *why)
{
    npy_array array = {0};
    span file = stream_bytes(in, SIZE_MAX);
    if (!stream_check(in, why) || !parse_header(file, options, &array, why) ||
        !check_length(&array, why) ||
        !columns_choose(&(column_header){.width = array.columns}, options, &rows->columns, why))
        return false;
    if (binary_is_single(array.type)) rows->type = NPR_FLOAT32;
    for (size_t index = 0; index < array.rows; index++)
        if (!add_row(&array, index, rows, why)) return false;
    return true;
}

bool npy_recognise(byte_stream preview)
{
    return span_starts(stream_bytes(&preview, SIZE_MAX), "\x93NUMPY");
}

source *npy_open(byte_stream *in, const read_options *options, failure *why)
{
    return table_open(fill_table, in, options, why);
}
