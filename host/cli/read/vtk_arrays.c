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

/* Some writers put a whole array on one line, so lines have no limit here. */
static span next_word(vtk_cursor *cursor, span (*cut)(span *rest))
{
    span word = cut(&cursor->rest);
    while (!word.length && stream_words(cursor->in, &cursor->rest)) {
        if (span_starts(cursor->rest, VTK_MARK)) return span_of(VTK_MARK);
        word = cut(&cursor->rest);
    }
    return word;
}

span vtk_word(vtk_cursor *cursor)
{
    return next_word(cursor, word_next);
}

bool vtk_word_ends_file(const vtk_cursor *cursor)
{
    return !cursor->in->line_is_ended && !cursor->rest.length;
}

/* A name may start with a #, so in a heading only a # that stands alone starts a comment. */
static span cut_heading_word(span *rest)
{
    const span word = word_next_literal(rest);
    return span_among(word, "#") ? (*rest = span_of("")) : word;
}

static bool heading_word(vtk_cursor *cursor, span *word, failure *why)
{
    *word = next_word(cursor, cut_heading_word);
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
    array->content = VTK_UNKNOWN;
    if (span_among(word, "bit")) array->content = VTK_BITS;
    if (span_among(word, "string utf8_string")) array->content = VTK_STRINGS;
    if (span_among(word, "variant")) array->content = VTK_VARIANTS;
    for (size_t k = 0; k < COUNT_OF(TYPES); k++) {
        if (!span_among(word, TYPES[k].names)) continue;
        array->content = VTK_NUMBERS;
        array->type = (binary_type){TYPES[k].kind, TYPES[k].bytes, .big_endian = true};
    }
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

/* The top two bits of a binary string tell whether its length takes 8, 4, 2 or 1 bytes, and the
 * other bits of those are the length. */
static bool skip_binary_string(byte_stream *in)
{
    enum { SOME_BYTES = 1 << 16 };
    const span first = stream_peek(in, 1);
    if (!first.length) return false;
    const size_t width = 8U >> ((unsigned char)first.text[0] >> 6);
    const span length = stream_bytes(in, width);
    if (length.length < width) return false;
    uint64_t left = binary_bits(length.text, width, true) & UINT64_MAX >> (66 - 8 * width);
    for (size_t taken = 1; taken && left; left -= taken)
        taken = stream_bytes(in, left < SOME_BYTES ? left : SOME_BYTES).length;
    return left == 0;
}

/* False at the end of the file. `item` is set for a number. Variants, and strings in ASCII, have a
 * line each, which may be empty. */
static bool next_value(vtk_cursor *cursor, const vtk_array *array, uint64_t index, span *item)
{
    byte_stream *in = cursor->in;
    if (array->content == VTK_STRINGS && cursor->is_binary) return skip_binary_string(in);
    if (array->content == VTK_STRINGS || array->content == VTK_VARIANTS)
        return stream_line(in, item);
    if (!cursor->is_binary) return (*item = vtk_word(cursor)).length > 0;
    const size_t bytes = array->content == VTK_BITS ? index % 8 == 0 : array->type.bytes;
    return (*item = stream_bytes(in, bytes)).length == bytes;
}

bool vtk_values(vtk_cursor *cursor, vtk_array *array, bool keep, failure *why)
{
    uint64_t count = 0;
    last_words endings = {0};
    if (__builtin_mul_overflow(array->tuples, array->components, &count)) count = UINT64_MAX;
    cursor->components = array->components;
    if (cursor->is_binary || array->content == VTK_STRINGS || array->content == VTK_VARIANTS)
        cursor->rest = span_of("");
    for (uint64_t held = 0; held < count; held++) {
        span item = span_of("");
        double value = 0;
        if (!next_value(cursor, array, held, &item))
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

/* It runs to a blank line, except that a component with no name has a blank line too. */
void vtk_skip_metadata(vtk_cursor *cursor)
{
    uint64_t names_left = 0;
    for (span line; stream_line(cursor->in, &line);) {
        line = span_trim(line, " \t");
        if (names_left)
            names_left--;
        else if (span_among(line, "COMPONENT_NAMES"))
            names_left = cursor->components;
        else if (!line.length)
            break;
    }
    cursor->rest = span_of("");
}
