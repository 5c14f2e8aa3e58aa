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
    bool is_stack;                 /* Of shape (N, 4, 4): each matrix is a row of 16. */
    uint64_t first_row, row_count; /* Of the slice that is read. */
    char *data;                    /* The slice, as if it were the whole array. */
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

static bool read_header(byte_stream *in, const read_options *options, npy_array *array,
                        failure *why)
{
    enum { VERSION_AT = 6, LENGTH_AT = 8 };
    static const char TRUNCATED[] = "truncated inside the .npy header";
    span start = stream_bytes(in, LENGTH_AT);
    if (start.length < LENGTH_AT) return FAIL(why, TRUNCATED);
    int version = (unsigned char)start.text[VERSION_AT];
    if (version < 1 || version > 3) return FAIL(why, ".npy version %d is not 1, 2 or 3", version);
    size_t length_bytes = version == 1 ? 2 : 4;
    span stated = stream_bytes(in, length_bytes);
    if (stated.length < length_bytes) return FAIL(why, TRUNCATED);
    size_t length = binary_bits(stated.text, length_bytes, false);
    span dictionary = stream_bytes(in, length <= LONGEST_LINE ? length : LONGEST_LINE);
    if (dictionary.length < length)
        return dictionary.length < LONGEST_LINE ? FAIL(why, TRUNCATED)
                                                : FAIL(why, "the .npy header: " LINE_TOO_LONG);

    char *header = strndup(dictionary.text, length);
    if (!header) return FAIL_NO_MEMORY(why);
    bool ok = parse_dictionary(header, options, array, why);
    free(header);
    return ok;
}

/* Returns how many bytes there were. `to` may be NULL. */
static uint64_t copy_bytes(byte_stream *in, uint64_t count, FILE *to)
{
    enum { BLOCK = 1 << 16 };
    uint64_t copied = 0;
    for (size_t length = 1; length && copied < count; copied += length) {
        span block = stream_bytes(in, count - copied < BLOCK ? count - copied : BLOCK);
        length = block.length;
        if (to) fwrite(block.text, 1, length, to);
    }
    return copied;
}

/* The slice is one run of bytes, or in Fortran order one for each column. */
static bool copy_slice(byte_stream *in, const npy_array *array, FILE *to, failure *why)
{
    const uint64_t row_bytes = array->columns * array->type.bytes;
    const uint64_t runs = array->fortran_order ? array->columns : 1;
    const uint64_t step = row_bytes / runs;
    const bool is_possible = array->rows <= INT64_MAX / row_bytes;
    const uint64_t wanted = is_possible ? array->row_count * step : UINT64_MAX;
    for (uint64_t run = 0; run < runs; run++) {
        if (is_possible)
            stream_skip(in, (run ? array->rows - array->row_count : array->first_row) * step);
        const uint64_t copied = copy_bytes(in, wanted, is_possible ? to : NULL);
        if (copied == wanted) continue;
        if (array->row_count < array->rows)
            return FAIL(
                why, "truncated: it has fewer than the %" PRIu64 " rows that its header declares",
                array->rows);
        return FAIL(
            why, "truncated: the header declares %" PRIu64 " rows, but there is data for %" PRIu64,
            array->rows, (run * wanted + copied) / row_bytes);
    }
    if (array->first_row + array->row_count < array->rows) return true;
    enum { MOST_COUNTED = 1 << 20 };
    const uint64_t extra = copy_bytes(in, MOST_COUNTED, NULL);
    return extra == 0 || FAIL(why, "%s%" PRIu64 " bytes follow the array: save one array a file",
                              extra == MOST_COUNTED ? "at least " : "", extra);
}

/* Memory follows the bytes that are there, whatever the header declares. */
static bool read_slice(byte_stream *in, slice piece, npy_array *array, failure *why)
{
    array->first_row = slice_start(piece, 0, array->rows);
    array->row_count = slice_start(piece, 1, array->rows) - array->first_row;
    size_t length = 0;
    FILE *data = open_memstream(&array->data, &length);
    if (!data) return FAIL_NO_MEMORY(why);
    bool ok = copy_slice(in, array, data, why);
    fclose(data);
    if (!ok) return false;
    return length == array->row_count * array->columns * array->type.bytes || FAIL_NO_MEMORY(why);
}

static long double element(const npy_array *array, size_t row, size_t column)
{
    if (array->is_stack && array->fortran_order) column = column % 4 * 4 + column / 4;
    size_t index =
        array->fortran_order ? column * array->row_count + row : row * array->columns + column;
    return binary_value(array->data + index * array->type.bytes, array->type);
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
    return table_add(rows, &row, why) || FAIL_AT(why, "row %" PRIu64, array->first_row + index);
}

static bool fill_table(byte_stream *in, const read_options *options, table *rows, failure *why)
{
    npy_array array = {0};
    bool ok =
        read_header(in, options, &array, why) &&
        columns_choose(&(column_header){.width = array.columns}, options, &rows->columns, why);
    if (ok && options->piece.count && rows->columns.frame != NO_COLUMN)
        ok = FAIL(why, "a file that is read in slices holds one frame, so it has no frame column");
    ok = ok && read_slice(in, options->piece, &array, why);
    ok = stream_check(in, why) && ok;
    if (binary_is_single(array.type)) rows->type = NPR_FLOAT32;
    for (size_t index = 0; ok && index < array.row_count; index++)
        ok = add_row(&array, index, rows, why);
    free(array.data);
    return ok;
}

bool npy_recognise(byte_stream preview)
{
    return span_starts(stream_bytes(&preview, SIZE_MAX), "\x93NUMPY");
}

source *npy_open(byte_stream *in, const read_options *options, failure *why)
{
    return table_open(fill_table, in, options, why);
}
