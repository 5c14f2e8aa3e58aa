/* After three lines of header, the file is a series of sections, each a keyword and perhaps an
 * array ("Simple Legacy Formats" in VTK's manual). The walk goes on past the points, to find their
 * size and any truncation. It ends at a section or a type that is not known. */
#include "vtk.h"

#include "table.h"
#include "vtk_arrays.h"
#include "words.h"

#include <stdlib.h>

typedef struct vtk_reader {
    vtk_cursor cursor;
    const read_options *options;
    bool has_offsets; /* From version 5, a list of cells is two arrays. */
    bool has_points, in_point_data;
    bool is_lost;            /* The walk has ended before the file. */
    uint64_t attribute_rows; /* Of the latest POINT_DATA or CELL_DATA. */
    vtk_array points, sizes;
    size_kind size;
} vtk_reader;

static const binary_type INT = {'i', 4, true};

static bool take_signature(byte_stream *in, span *version)
{
    static const char SIGNATURE[] = "vtk DataFile";
    span line = {0};
    while (!line.length && stream_line(in, &line)) line = span_trim(line, "# \t");
    if (line.length < strlen(SIGNATURE) ||
        strncasecmp(line.text, SIGNATURE, strlen(SIGNATURE)) != 0)
        return false;
    do *version = word_next(&line);
    while (version->length && !is_one_of(version->text[0], "0123456789"));
    return true;
}

/* SIZE_GIVEN unless the array sizes the points, and better than any before it. */
static size_kind size_in(const vtk_reader *reader, const vtk_array *array)
{
    bool has_one_a_point = reader->has_points && reader->in_point_data && array->components == 1 &&
                           array->tuples == reader->points.tuples && array->content == VTK_NUMBERS;
    if (!has_one_a_point || reader->options->has_radius || reader->size == SIZE_RADIUS)
        return SIZE_GIVEN;
    if (span_among(span_of(array->name), "radius radii")) return SIZE_RADIUS;
    return span_among(span_of(array->name), "diameter") ? SIZE_DIAMETER : SIZE_GIVEN;
}

/* From then on, the walk ends at anything but plain numbers. Colours are of no use, and VTK itself
 * cuts a binary array of bits short if it has several components. */
static bool has_all_it_needs(const vtk_reader *reader)
{
    return reader->has_points && (reader->options->has_radius || reader->size == SIZE_RADIUS);
}

static bool read_array(vtk_reader *reader, vtk_array *array, failure *why)
{
    reader->is_lost = array->content == VTK_UNKNOWN ||
                      (array->content != VTK_NUMBERS && has_all_it_needs(reader));
    if (reader->is_lost) return true;
    size_kind size = size_in(reader, array);
    if (size == SIZE_GIVEN) return vtk_values(&reader->cursor, array, false, why);
    free(reader->sizes.values);
    reader->sizes = *array;
    reader->size = size;
    return vtk_values(&reader->cursor, &reader->sizes, true, why);
}

static bool read_points(vtk_reader *reader, failure *why)
{
    vtk_cursor *cursor = &reader->cursor;
    vtk_array *points = &reader->points;
    if (reader->has_points) return FAIL(why, "it has POINTS twice: give one data set a file");
    reader->has_points = true;
    *points = (vtk_array){.name = "POINTS", .components = 3};
    return vtk_count(cursor, &points->tuples, why) && vtk_type(cursor, points, why) &&
           (points->content == VTK_NUMBERS ||
            FAIL(why, "the type of POINTS is not float or double")) &&
           vtk_values(cursor, points, true, why);
}

/* The name of an array, which the metadata of the one before may precede. */
static bool take_name(vtk_cursor *cursor, vtk_array *array, failure *why)
{
    if (!vtk_name(cursor, array, why)) return false;
    if (!span_among(span_of(array->name), "METADATA")) return true;
    vtk_skip_metadata(cursor);
    return vtk_name(cursor, array, why);
}

static bool read_field(vtk_reader *reader, failure *why)
{
    vtk_cursor *cursor = &reader->cursor;
    vtk_array array = {0};
    uint64_t arrays = 0;
    bool ok = vtk_name(cursor, &array, why) && vtk_count(cursor, &arrays, why);
    for (uint64_t k = 0; ok && k < arrays && !reader->is_lost; k++) {
        ok = take_name(cursor, &array, why);
        if (!ok || span_among(span_of(array.name), "NULL_ARRAY")) continue;
        ok = vtk_count(cursor, &array.components, why) && vtk_count(cursor, &array.tuples, why) &&
             vtk_type(cursor, &array, why) && read_array(reader, &array, why);
    }
    return ok;
}

static bool read_cells(vtk_reader *reader, vtk_array array, failure *why)
{
    vtk_cursor *cursor = &reader->cursor;
    uint64_t counts[2];
    bool ok = vtk_count(cursor, &counts[0], why) && vtk_count(cursor, &counts[1], why);
    for (size_t k = reader->has_offsets ? 0 : 1; ok && k < 2 && !reader->is_lost; k++) {
        array.tuples = counts[k];
        ok = (!reader->has_offsets ||
              (take_name(cursor, &array, why) && vtk_type(cursor, &array, why))) &&
             read_array(reader, &array, why);
    }
    return ok;
}

/* SCALARS name type [components] LOOKUP_TABLE table */
static bool read_scalars(vtk_reader *reader, vtk_array array, failure *why)
{
    vtk_cursor *cursor = &reader->cursor;
    vtk_array lookup = {0};
    if (!vtk_name(cursor, &array, why) || !vtk_type(cursor, &array, why)) return false;
    span ahead = cursor->rest;
    uint64_t components = 0;
    if (word_to_count(word_next(&ahead), &components)) {
        array.components = components;
        cursor->rest = ahead;
    }
    if (!vtk_name(cursor, &lookup, why)) return false;
    if (!span_among(span_of(lookup.name), "LOOKUP_TABLE"))
        return FAIL(why, "SCALARS %s has no LOOKUP_TABLE line", array.name);
    return vtk_name(cursor, &lookup, why) && read_array(reader, &array, why);
}

/* COLOR_SCALARS name components, or LOOKUP_TABLE name rows, whose rows are RGBA. */
static bool read_colours(vtk_reader *reader, vtk_array array, bool is_table, failure *why)
{
    vtk_cursor *cursor = &reader->cursor;
    reader->is_lost = has_all_it_needs(reader);
    if (reader->is_lost) return true;
    array.type = (binary_type){'u', 1, true};
    array.components = 4;
    return (vtk_name(cursor, &array, why) &&
            vtk_count(cursor, is_table ? &array.tuples : &array.components, why) &&
            vtk_values(cursor, &array, false, why)) ||
           FAIL_AT(why, "in the colours, which are not read with %s",
                   radius_options(reader->options));
}

/* Of a section that is `keyword name type`; zero for any other. */
static uint64_t components_of(span keyword)
{
    if (span_among(keyword, "VECTORS NORMALS")) return 3;
    if (span_among(keyword, "TENSORS6")) return 6;
    if (span_among(keyword, "TENSORS")) return 9;
    return span_among(keyword, "GLOBAL_IDS PEDIGREE_IDS EDGE_FLAGS");
}

/* The sections of point data and cell data. Sets `is_lost` at any other. */
static bool read_attribute(vtk_reader *reader, span keyword, vtk_array array, failure *why)
{
    vtk_cursor *cursor = &reader->cursor;
    if (span_among(keyword, "SCALARS")) return read_scalars(reader, array, why);
    if (span_among(keyword, "COLOR_SCALARS LOOKUP_TABLE"))
        return read_colours(reader, array, span_among(keyword, "LOOKUP_TABLE"), why);
    const bool states_components = span_among(keyword, "TEXTURE_COORDINATES");
    array.components = components_of(keyword);
    if (array.components || states_components)
        return vtk_name(cursor, &array, why) &&
               (!states_components || vtk_count(cursor, &array.components, why)) &&
               vtk_type(cursor, &array, why) && read_array(reader, &array, why);
    reader->is_lost = true;
    return reader->has_points || FAIL(why, "expected POINTS but found '%.*s'", EXCERPT(keyword));
}

static bool read_section(vtk_reader *reader, span keyword, failure *why)
{
    vtk_cursor *cursor = &reader->cursor;
    vtk_array array = {.type = INT, .tuples = reader->attribute_rows, .components = 1};
    snprintf(array.name, sizeof array.name, "%.*s", EXCERPT(keyword));
    if (vtk_word_ends_file(cursor))
        return FAIL(why, "truncated: the file ends at '%.*s'", EXCERPT(keyword));
    if (span_starts(keyword, VTK_MARK))
        return FAIL(why, "another file follows: give one at a time");
    if (span_among(keyword, "POINTS")) return read_points(reader, why);
    if (span_among(keyword, "FIELD")) return read_field(reader, why);
    if (span_among(keyword, "CELLS VERTICES LINES POLYGONS TRIANGLE_STRIPS"))
        return read_cells(reader, array, why);
    if (span_among(keyword, "CELL_TYPES"))
        return vtk_count(cursor, &array.tuples, why) && read_array(reader, &array, why);
    if (span_among(keyword, "POINT_DATA CELL_DATA")) {
        reader->in_point_data = span_among(keyword, "POINT_DATA");
        return vtk_count(cursor, &reader->attribute_rows, why);
    }
    if (is_one_of(keyword.text[0], "0123456789+-."))
        return FAIL(why, "'%.*s' follows the last value that an array declares", EXCERPT(keyword));

    if (span_among(keyword, "METADATA"))
        vtk_skip_metadata(cursor);
    else if (span_among(keyword, "DATASET DIMENSIONS EXTENT ASCII BINARY"))
        cursor->rest = span_of("");
    else
        return read_attribute(reader, keyword, array, why);
    return true;
}

static bool read_header(vtk_reader *reader, failure *why)
{
    vtk_cursor *cursor = &reader->cursor;
    span line = span_of("");
    if (!take_signature(cursor->in, &line)) return FAIL(why, "it is not a legacy VTK file");
    reader->has_offsets = line.length && is_one_of(line.text[0], "56789");
    stream_line(cursor->in, &line); /* The title. */
    span encoding = vtk_word(cursor);
    cursor->is_binary = span_among(encoding, "BINARY");
    if (!cursor->in->line_is_ended || !encoding.length)
        return FAIL(why, "truncated: the file ends inside its header");
    return cursor->is_binary || span_among(encoding, "ASCII") ||
           FAIL(why, "expected ASCII or BINARY but found '%.*s'", EXCERPT(encoding));
}

static bool read_sections(vtk_reader *reader, failure *why)
{
    enum { SOME_BYTES = 1 << 16 };
    byte_stream *in = reader->cursor.in;
    for (span keyword; (keyword = vtk_word(&reader->cursor)).length;) {
        if (!read_section(reader, keyword, why)) return false;
        if (reader->is_lost) break;
    }
    while (stream_bytes(in, SOME_BYTES).length) {
    } /* A gzip stream is checked at its end. */
    if (reader->has_points) return stream_check(in, why);
    return reader->is_lost ? FAIL(why, "an array of an unknown type comes before the POINTS")
                           : FAIL(why, "truncated: the file ends before its POINTS");
}

static bool add_rows(const vtk_reader *reader, table *rows, failure *why)
{
    const read_options *options = reader->options;
    bool has_sizes = reader->size != SIZE_GIVEN;
    if (!has_sizes && !options->has_radius)
        return FAIL(why, "no array of point data named radius or diameter was found: give %s",
                    radius_options(options));
    uint32_t dims = options->dims ? options->dims : 3;
    rows->columns = (column_map){.dims = dims,
                                 .size = reader->size,
                                 .count = dims + has_sizes,
                                 .id = NO_COLUMN,
                                 .frame = NO_COLUMN};
    if (reader->cursor.is_binary && binary_is_single(reader->points.type) &&
        (!has_sizes || binary_is_single(reader->sizes.type)))
        rows->type = NPR_FLOAT32;
    for (uint64_t index = 0; index < reader->points.tuples; index++) {
        table_row row = {0};
        memcpy(row.values, reader->points.values + 3 * index, dims * sizeof *row.values);
        if (has_sizes) row.values[dims] = reader->sizes.values[index];
        if (!table_add(rows, &row, why)) return false;
    }
    return true;
}

/* Its root element is on the first line, or on the next after a declaration. */
static bool is_xml(byte_stream preview)
{
    span line;
    for (int k = 0; k < 2 && words_next_line(&preview, &line); k++)
        if (memmem(line.text, line.length, "<VTKFile", strlen("<VTKFile"))) return true;
    return false;
}

static bool fill_table(byte_stream *in, const read_options *options, table *rows, failure *why)
{
    if (is_xml(stream_preview(in)))
        return FAIL(why, "VTK's XML formats are not read: save it as a legacy .vtk file");
    if (options->columns)
        return FAIL(why, "a VTK file has no columns for %s to name", columns_option(options));
    vtk_reader reader = {.cursor = {.in = in, .rest = span_of("")}, .options = options};
    bool is_read = read_header(&reader, why) && read_sections(&reader, why);
    if (!is_read) {
        stream_explain(in, why);
        failure_locate(why, "frame 0");
    }
    bool ok = is_read && add_rows(&reader, rows, why);
    free(reader.points.values);
    free(reader.sizes.values);
    return ok;
}

bool vtk_recognise(byte_stream preview)
{
    span version;
    return is_xml(preview) || take_signature(&preview, &version);
}

source *vtk_open(byte_stream *in, const read_options *options, failure *why)
{
    return table_open(fill_table, in, options, why);
}
