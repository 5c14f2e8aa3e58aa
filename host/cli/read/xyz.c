/* A header is a line with the count, and a comment. In extended XYZ, as libAtoms specifies it, the
 * comment holds key=value pairs that give the box and the columns. */
#include "xyz.h"

#include "names.h"
#include "numerals.h"
#include "trajectory.h"
#include "words.h"

#include <math.h>

static bool starts_frame(span line)
{
    span word = word_next(&line);
    return !span_trim(word, "0123456789").length && !word_next(&line).length;
}

/* Cuts a key or a value from `rest`: bare, quoted, or in brackets. An apostrophe in prose, or any
 * other quote that is not closed, is an ordinary character. */
static span take_term(span *rest, const char *stops)
{
    const char *text = rest->text;
    int depth = 0;
    size_t length = 0;
    for (; length < rest->length && (depth > 0 || !is_one_of(text[length], stops)); length++) {
        depth += is_one_of(text[length], "[{") - is_one_of(text[length], "]}");
        if (length > 0 || !is_one_of(text[0], "\"'")) continue;
        size_t close = 1;
        while (close < rest->length && text[close] != text[0]) close += 1 + (text[close] == '\\');
        if (close < rest->length) length = close;
    }
    *rest = span_trim(span_after(*rest, length), " \t");
    return span_trim((span){text, length}, "\"'");
}

/* Whether the comment gives one of the `keys` a value. */
static bool find_value(span comment, const char *keys, span *value)
{
    for (span rest = span_trim(comment, " \t#"); rest.length;) {
        span key = take_term(&rest, " \t=");
        if (!span_starts(rest, "=")) continue;
        rest = span_trim(span_after(rest, 1), " \t");
        *value = take_term(&rest, " \t");
        if (span_among(key, keys)) return true;
    }
    return false;
}

/* Fills `parts`, up to `room`, and returns how many there are. */
static size_t split_at(const char *separators, span text, span *parts, size_t room)
{
    size_t count = 0;
    while ((text = span_trim(text, separators)).length) {
        size_t length = 0;
        while (length < text.length && !is_one_of(text.text[length], separators)) length++;
        if (count < room) parts[count] = (span){text.text, length};
        count++;
        text = span_after(text, length);
    }
    return count;
}

static const char ARRAY_MARKS[] = " \t,[]{}";

static bool read_lattice(span value, world_box *box, failure *why)
{
    span parts[9];
    size_t count = split_at(ARRAY_MARKS, value, parts, 9);
    if (count != 9 && count != 3)
        return FAIL(why, "Lattice needs 9 numbers in quotes, but has %zu", count);
    for (size_t k = 0; k < count; k++) {
        double *entry = count == 9 ? &box->edges[k / 3][k % 3] : &box->edges[k][k];
        if (!word_to_number(parts[k], entry, why)) return FAIL_AT(why, "Lattice");
        if (!isfinite(*entry)) return FAIL(why, "Lattice is not finite");
        box->is_periodic[k % 3] = true;
    }
    return true;
}

static bool read_pbc(span value, world_box *box, failure *why)
{
    span parts[3];
    bool ok = split_at(ARRAY_MARKS, value, parts, 3) == 3;
    for (size_t axis = 0; ok && axis < 3; axis++) {
        box->is_periodic[axis] = span_among(parts[axis], "T true 1");
        ok = box->is_periodic[axis] || span_among(parts[axis], "F false 0");
    }
    return ok ||
           FAIL(why, "pbc is '%.*s', which is not three of T and F in quotes", EXCERPT(value));
}

/* Each property is name:type:columns. */
static bool read_properties(span value, frame_header *header, failure *why)
{
    span parts[3 * MAX_COLUMNS];
    size_t count = split_at(":", value, parts, COUNT_OF(parts));
    bool ok = count % 3 == 0 && count <= COUNT_OF(parts);
    bool has_centre = false;
    for (const span *name = parts; ok && name < parts + count; name += 3) {
        uint64_t columns = 0;
        ok = word_to_count(name[2], &columns) && columns <= MAX_COLUMNS - header->width;
        bool is_centre =
            span_among(*name, "pos positions position") && (columns == 2 || columns == 3);
        bool is_used = span_among(*name, "id radius radii diameter") && columns == 1;
        has_centre |= is_centre;
        for (size_t k = 0; ok && k < columns; k++) {
            span *column = &header->names[header->width++];
            *column = is_used ? *name : span_of("-");
            if (is_centre) *column = (span){&"xyz"[k], 1};
        }
    }
    return (ok && has_centre) ||
           FAIL(why, "Properties is '%.*s', which is not a list of name:type:count with pos:R:3",
                EXCERPT(value));
}

static bool read_header(byte_stream *in, frame_header *header, failure *why)
{
    span line;
    span value;
    words_next_line(in, &line);
    if (!word_to_count(word_next(&(span){line.text, line.length}), &header->count))
        return FAIL(why, "'%.*s' is not a number of atoms", EXCERPT(line));
    if (!stream_line(in, &line) || (!in->line_is_ended && header->count))
        return FAIL(why, "truncated: the file ends before the end of the comment line");

    if (find_value(line, "timestep step frame time", &value))
        header_set_label(header, span_trim(value, ","));
    if (find_value(line, "Lattice", &value) && !read_lattice(value, &header->box, why))
        return false;
    if (find_value(line, "pbc", &value) && !read_pbc(value, &header->box, why)) return false;
    if (find_value(line, "Properties", &value)) return read_properties(value, header, why);
    header->is_plain_xyz = true;
    header->width = words_split(span_of("- x y z"), header->names, MAX_COLUMNS);
    return true;
}

static bool read_edge(const span *words, size_t count, size_t edge, world_box *box, failure *why)
{
    if (count != 4) return FAIL(why, "VEC%zu needs 3 numbers, but has %zu", edge + 1, count - 1);
    for (size_t axis = 0; axis < 3; axis++) {
        if (!word_to_number(words[1 + axis], &box->edges[edge][axis], why)) return false;
        if (!isfinite(box->edges[edge][axis])) return FAIL(why, "VEC%zu is not finite", edge + 1);
    }
    box->is_periodic[edge] = true;
    return true;
}

/* ASE's `vec_cell` writes the periodic edges after the atoms, as rows named VEC1, VEC2 and VEC3.
 * They replace any box of the comment line. */
static bool read_footer(byte_stream *in, frame_header *header, failure *why)
{
    static const char *const NAMES[] = {"VEC1", "VEC2", "VEC3"};
    last_words endings = {0};
    span line;
    for (size_t edge = 0; edge < COUNT_OF(NAMES) && words_next_line(in, &line); edge++) {
        span words[4];
        const size_t count = words_split(line, words, COUNT_OF(words));
        if (!span_among(words[0], NAMES[edge])) {
            stream_put_back(in);
            break;
        }
        if (edge == 0) header->box = (world_box){0};
        if (!read_edge(words, count, edge, &header->box, why) ||
            !last_words_check(&endings, in, words[3], why))
            return false;
    }
    return true;
}

static const trajectory_format FORMAT = {starts_frame, read_header, read_footer};

static bool are_numbers(const span *words, size_t count)
{
    number parsed;
    for (size_t k = 0; k < count; k++)
        if (!number_parse(words[k], &parsed)) return false;
    return true;
}

static bool are_x_y_z(const span *names, size_t count)
{
    return count == 4 && span_among(names[1], "x") && span_among(names[2], "y") &&
           span_among(names[3], "z");
}

/* A table may also have its count on the first line. Then `second` is its names, its first row or
 * a title, and `third` is a row. */
static bool is_table(span second, span third)
{
    span above[MAX_COLUMNS];
    span row[MAX_COLUMNS];
    size_t above_width = words_split(second, above, MAX_COLUMNS);
    size_t width = words_split(third, row, MAX_COLUMNS);
    if (split_at(",;|", row[0], NULL, 0) > 1 || is_one_of(row[0].text[row[0].length - 1], ",;|"))
        return true;
    if (width > MAX_COLUMNS) return false;
    if (above_width == width && names_are_usable(above, width, ROWS_OF_SHAPES))
        return are_numbers(row, 1) || !are_x_y_z(above, width);
    if (!are_numbers(row, 1)) return false;
    if (above_width == width && are_numbers(above + 1, width - 1)) return true;

    /* A species may be an atomic number, or a type under LAMMPS's own comment. */
    enum { LAST_ELEMENT = 118 };
    uint64_t species = 0;
    if (memmem(second.text, second.length, "Timestep:", strlen("Timestep:"))) return false;
    return width != 4 || !word_to_count(row[0], &species) || species == 0 || species > LAST_ELEMENT;
}

bool xyz_recognise(byte_stream preview)
{
    span line;
    span comment;
    span value;
    if (!trajectory_seek(&FORMAT, &preview, &line) || !starts_frame(line)) return false;
    stream_line(&preview, &line);
    return !stream_line(&preview, &comment) || find_value(comment, "Lattice Properties", &value) ||
           !words_next_line(&preview, &line) || starts_frame(line) || !is_table(comment, line);
}

source *xyz_open(byte_stream *in, const read_options *options, failure *why)
{
    return trajectory_open(&FORMAT, in, options, why);
}
