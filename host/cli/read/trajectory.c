#include "trajectory.h"

#include "numerals.h"
#include "table.h"
#include "words.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct trajectory {
    source base;
    const trajectory_format *format;
    byte_stream *in;
    read_options options;
    bool is_flat;
    table *rows;
    bool has_columns; /* Some frame has been parsed. */
    uint64_t index;   /* Of the next frame. */
    frame_header header;
} trajectory;

static bool is_remark(span line)
{
    if (span_starts(line, "%") || span_starts(line, "//")) return true;
    for (size_t i = 0; i < line.length; i++)
        if (isdigit((unsigned char)line.text[i]) || !line.text[i]) return false;
    return true;
}

bool trajectory_seek(const trajectory_format *format, byte_stream *in, span *line)
{
    while (words_next_line(in, line)) {
        if (is_remark(*line) && !format->starts_frame(*line)) continue;
        stream_put_back(in);
        return true;
    }
    return false;
}

bool header_set_label(frame_header *header, span word)
{
    number parsed;
    if (word.length >= LABEL_BYTES || !number_parse(word, &parsed) || parsed.mark == ',')
        return false;
    snprintf(header->label, LABEL_BYTES, "%.*s", (int)word.length, word.text);
    return true;
}

static bool choose_columns(trajectory *self, failure *why)
{
    frame_header *header = &self->header;
    read_options options = self->options;
    if (header->count == 0 && self->has_columns) return true;
    if (header->count == 0) options.has_radius = true;
    if (options.columns && (header->is_plain_xyz || !header->width))
        header->width = columns_listed(options.columns);
    if (header->width > MAX_COLUMNS) return FAIL(why, "there are over %d columns", MAX_COLUMNS);

    column_map map;
    const column_map *before = &self->rows->columns;
    if (!columns_choose(&(column_header){.width = header->width, .names = header->names}, &options,
                        &map, why))
        return false;
    if (map.frame != NO_COLUMN)
        return FAIL(why, "%s: the file has frames of its own, so no column is the frame",
                    columns_option(&options));
    if (self->has_columns && (map.id == NO_COLUMN) != (before->id == NO_COLUMN))
        return FAIL(why, "some frames have ids and others have none: choose one with --frame");
    if (self->has_columns && !self->is_flat && map.dims != before->dims)
        return FAIL(why, "some frames have z and others have none: give --dims 2");
    self->rows->columns = map;
    self->has_columns = true;
    return true;
}

static void unscale(const frame_header *header, const column_map *map, double *centre)
{
    double shares[3] = {0};
    for (size_t axis = 0; axis < map->dims; axis++)
        if (header->is_scaled[map->values[axis]]) shares[axis] = centre[axis];
    for (size_t axis = 0; axis < map->dims; axis++) {
        if (!header->is_scaled[map->values[axis]]) continue;
        centre[axis] = header->box.origin[axis];
        for (size_t edge = 0; edge < 3; edge++)
            centre[axis] += shares[edge] * header->box.edges[edge][axis];
    }
}

static bool check_words(const trajectory *self, const span *words, size_t count, failure *why)
{
    const frame_header *header = &self->header;
    number first;
    if (count < header->width || (count > header->width && !header->is_plain_xyz))
        return FAIL(why, "%sexpected %zu columns but found %zu",
                    self->in->line_is_ended ? "" : "truncated: ", header->width, count);
    return !header->is_plain_xyz || self->options.columns || !number_parse(words[0], &first) ||
           !first.mark ||
           FAIL(why, "'%.*s' is not a species: if this is a table, delete the count above it",
                EXCERPT(words[0]));
}

static bool read_row(trajectory *self, span line, last_words *endings, failure *why)
{
    const column_map *map = &self->rows->columns;
    span words[MAX_COLUMNS];
    size_t count = words_split_row(line, self->header.width, words, MAX_COLUMNS);
    if (!check_words(self, words, count, why) ||
        !last_words_check(endings, self->in, words[self->header.width - 1], why))
        return false;
    table_row row = {.line = self->in->line};
    for (size_t k = 0; k < map->count; k++)
        if (!word_to_number(words[map->values[k]], &row.values[k], why)) return false;
    unscale(&self->header, map, row.values);
    if (map->id != NO_COLUMN) row.id = words[map->id];
    return table_add(self->rows, &row, why);
}

/* The declared count only ends the loop: memory follows the rows that arrive. */
static bool read_rows(trajectory *self, bool parse, failure *why)
{
    byte_stream *in = self->in;
    last_words endings = {0};
    uint64_t declared = self->header.count;
    for (uint64_t held = 0; held < declared; held++) {
        span line;
        if (!words_next_line(in, &line) || self->format->starts_frame(line))
            return FAIL(why, "truncated: it declares %" PRIu64 " rows but holds %" PRIu64, declared,
                        held);
        if (parse && !read_row(self, line, &endings, why))
            return FAIL_AT(why, "row %" PRIu64 " of %" PRIu64, held, declared);
    }
    return true;
}

static bool read_frame(trajectory *self, bool parse, bool *is_last, failure *why)
{
    frame_header *header = &self->header;
    span line;
    if (!trajectory_seek(self->format, self->in, &line)) return FAIL(why, "the header is missing");
    *header = (frame_header){0};
    table_clear(self->rows);
    if (!self->format->read_header(self->in, header, why) ||
        (parse && !choose_columns(self, why)) || !read_rows(self, parse, why))
        return false;
    if (self->format->read_footer && !self->format->read_footer(self->in, header, why))
        return false;

    bool has_more = trajectory_seek(self->format, self->in, &line);
    *is_last = !has_more && !self->in->fault;
    if (!has_more || self->format->starts_frame(line)) return true;
    stream_line(self->in, &line);
    return FAIL(
        why, "it declares %" PRIu64 " rows, but what follows them does not begin a frame: '%.*s'",
        header->count, EXCERPT(line));
}

static bool next_frame(source *base, bool is_wanted, frame *out, failure *why)
{
    trajectory *self = (trajectory *)base;
    bool is_last = false;
    if (!read_frame(self, is_wanted, &is_last, why) || !table_finish(self->rows, why)) {
        stream_explain(self->in, why);
        return FAIL_AT(why, "line %" PRIu64 ": frame %" PRIu64, self->in->line, self->index);
    }
    *out = table_next_frame(self->rows);
    out->index = self->index++;
    out->is_last = is_last;
    out->box = self->header.box;
    if (self->is_flat) out->shapes.dims = 2;
    snprintf(out->label, sizeof out->label, "%" PRIu64, out->index);
    if (*self->header.label) memcpy(out->label, self->header.label, sizeof out->label);
    return true;
}

static void destroy(source *base)
{
    trajectory *self = (trajectory *)base;
    table_destroy(self->rows);
    free(self);
}

source *trajectory_open(const trajectory_format *format, byte_stream *in,
                        const read_options *options, failure *why)
{
    table *rows = table_create(options, why);
    trajectory *self = rows ? calloc(1, sizeof *self) : NULL;
    if (!self) {
        table_destroy(rows);
        (void)FAIL_NO_MEMORY(why);
        return NULL;
    }
    self->base = (source){.next = next_frame, .destroy = destroy};
    self->format = format;
    self->in = in;
    self->rows = rows;
    self->options = *options;
    /* In a tilted box, x and y depend on a scaled z, so z is read even where it is then ignored. */
    self->is_flat = options->dims == 2;
    if (self->is_flat) self->options.dims = 0;
    return &self->base;
}
