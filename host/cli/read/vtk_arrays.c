#include "vtk_arrays.h"

#include "words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* VTK writes a vtkIdType as an int. */
static const struct {
    const char *names;
    char kind;
    size_t bytes;
} TYPES[] = {
    {"float vtktypefloat32", 'f', 4},         {"double vtktypefloat64", 'f', 8},
    {"char signed_char vtktypeint8", 'i', 1}, {"short vtktypeint16", 'i', 2},
    {"int vtkidtype vtktypeint32", 'i', 4},   {"long vtktypeint64", 'i', 8},
    {"unsigned_char vtktypeuint8", 'u', 1},   {"unsigned_short vtktypeuint16", 'u', 2},
    {"unsigned_int vtktypeuint32", 'u', 4},   {"unsigned_long vtktypeuint64", 'u', 8},
};

span vtk_word(vtk_cursor *cursor)
{
    span word = word_next(&cursor->rest);
    while (!word.length && stream_line(cursor->in, &cursor->rest)) {
        if (span_starts(cursor->rest, VTK_MARK)) return span_of(VTK_MARK);
        word = word_next(&cursor->rest);
    }
    return word;
}

bool vtk_word_ends_file(const vtk_cursor *cursor)
{
    return !cursor->in->line_is_ended && !cursor->rest.length;
}

static bool heading_word(vtk_cursor *cursor, span *word, failure *why)
{
    *word = vtk_word(cursor);
    return (word->length && !vtk_word_ends_file(cursor)) ||
           FAIL(why, "truncated: the file ends inside the heading of an array");
}

bool vtk_count(vtk_cursor *cursor, uint64_t *count, failure *why)
{
    span word;
    return heading_word(cursor, &word, why) &&
           (word_to_count(word, count) || FAIL(why, "'%.*s' is not a count", EXCERPT(word)));
}

bool vtk_name(vtk_cursor *cursor, vtk_array *array, failure *why)
{
    span word;
    if (!heading_word(cursor, &word, why)) return false;
    snprintf(array->name, sizeof array->name, "%.*s", EXCERPT(word));
    return true;
}

bool vtk_type(vtk_cursor *cursor, vtk_array *array, failure *why)
{
    span word;
    if (!heading_word(cursor, &word, why)) return false;
    array->type = (binary_type){0};
    for (size_t k = 0; k < COUNT_OF(TYPES); k++)
        if (span_among(word, TYPES[k].names))
            array->type = (binary_type){TYPES[k].kind, TYPES[k].bytes, .big_endian = true};
    return true;
}

/* The room doubles whenever `index` reaches a power of two. */
static bool store(vtk_array *array, uint64_t index, double value, failure *why)
{
    if ((index & (index - 1)) == 0) {
        double *grown = reallocarray(array->values, 2 * index + 1, sizeof *grown);
        if (!grown) return FAIL_NO_MEMORY(why);
        array->values = grown;
    }
    array->values[index] = value;
    return true;
}

bool vtk_values(vtk_cursor *cursor, vtk_array *array, bool keep, failure *why)
{
    uint64_t count = 0;
    last_words endings = {0};
    if (__builtin_mul_overflow(array->tuples, array->components, &count)) count = UINT64_MAX;
    if (cursor->is_binary) cursor->rest = span_of("");
    for (uint64_t held = 0; held < count; held++) {
        size_t bytes = array->type.bytes;
        span item = cursor->is_binary ? stream_bytes(cursor->in, bytes) : vtk_word(cursor);
        double value = 0;
        if (cursor->is_binary ? item.length < bytes : !item.length)
            return FAIL(why, "truncated: %s declares %" PRIu64 " rows but holds %" PRIu64,
                        array->name, array->tuples, held / array->components);
        if (!keep) continue;
        if (cursor->is_binary)
            value = (double)binary_value(item.text, array->type);
        else if (!word_to_number(item, &value, why) ||
                 !last_words_check(&endings, cursor->in, item, why))
            return FAIL_AT(why, "line %" PRIu64 ": %s, row %" PRIu64 " of %" PRIu64,
                           cursor->in->line, array->name, held / array->components, array->tuples);
        if (!store(array, held, value, why)) return false;
    }
    return true;
}
