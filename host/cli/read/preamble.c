#include "preamble.h"

#include "names.h"
#include "numerals.h"

typedef struct scan {
    preamble *found;
    const read_options *options;
    bool names_are_final; /* They stand on a line of their own, and fit the rows. */
    bool body_started;    /* `found->body` is at a line that looks like a row. */
    size_t full_rows;
    span unusable_names; /* A line that seems to be names, but gives no x and y for these rows. */
    uint32_t unusable_line;
} scan;

/* Splitting at spaces takes "x [m]" apart. */
static void rejoin_units(record *names)
{
    size_t kept = 0;
    for (size_t i = 0; i < names->filled; i++) {
        span field = names->fields[i];
        if (kept && field.length && is_one_of(field.text[0], "[(")) {
            span *name = &names->fields[kept - 1];
            *name = span_between(name->text, field.text + field.length);
        } else {
            names->fields[kept++] = field;
        }
    }
    names->count = names->filled = kept;
}

static bool split_names(span text, char delimiter, row_kind rows, record *names)
{
    text_cursor cursor = cursor_over(text);
    if (!record_next(&cursor, delimiter, names) || names->count > MAX_COLUMNS) return false;
    if (delimiter == ' ') rejoin_units(names);
    return names_are_usable(names->fields, names->filled, rows);
}

static bool fits_rows(const dialect *format, const record *names)
{
    return !format->votes || (names->filled >= format->width && names->filled <= format->fields);
}

/* Drops the label from a comment such as "columns: x y z". */
static span without_label(span text)
{
    const char *colon = memmem(text.text, text.length, ": ", 2);
    return colon ? span_between(colon + 2, text.text + text.length) : text;
}

static void note_unusable_names(scan *state, const record *row)
{
    state->unusable_names = row->text;
    state->unusable_line = row->start.line;
}

/* Names need not use the delimiter of the rows. */
static bool take_names(scan *state, const record *row)
{
    preamble *found = state->found;
    span text = row->is_comment ? without_label(row->text) : row->text;
    record names;
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (!split_names(text, *delimiter, state->options->rows, &names)) continue;
        if (!fits_rows(&found->format, &names)) {
            if (!row->is_comment) note_unusable_names(state, row);
            continue;
        }
        found->names = names;
        found->names.start = row->start;
        if (!found->format.votes) found->format.delimiter = *delimiter;
        return true;
    }
    return false;
}

static size_t count_fields(const record *row, bool (*test)(span))
{
    size_t count = 0;
    for (size_t i = 0; i < record_width(row); i++) count += test(row->fields[i]);
    return count;
}

/* Such as "----", or a row of units that are all "-". */
static bool is_rule(const record *row)
{
    return !span_trim(row->text, "-=_+|:,; \t").length;
}

static bool is_unit_row(const record *row)
{
    return row->count <= MAX_COLUMNS && count_fields(row, is_unit) > 0 &&
           record_count_numbers(row) == 0;
}

/* Returns whether the rows have surely begun. One line that looks like a row may yet turn out to
 * be a setting above the names, such as "origin,0,0,0". */
static bool take_title_or_row(scan *state, const record *row)
{
    preamble *found = state->found;
    size_t numeric = count_fields(row, number_resembles);
    bool full_width = row->filled == found->format.width;
    bool row_like = number_resembles(row->fields[0]) || 2 * numeric > row->filled ||
                    (full_width && (numeric || found->names.filled));
    if ((row_like || state->names_are_final) && !state->body_started) {
        found->body = row->start;
        state->body_started = true;
    }
    if (full_width && !row_like) note_unusable_names(state, row);
    state->full_rows += full_width && row_like;
    return state->names_are_final || state->full_rows > 1 ||
           (full_width && record_count_numbers(row) == row->filled);
}

static void scan_lines(scan *state, text_cursor cursor)
{
    preamble *found = state->found;
    record row;
    for (size_t seen = 0; seen < SAMPLED_ROWS; seen += !row.is_comment) {
        if (!record_next(&cursor, found->format.delimiter, &row)) break;
        if (row.is_comment) {
            if (!state->names_are_final && !state->body_started) take_names(state, &row);
        } else if (take_names(state, &row)) {
            *state = (scan){.found = found, .options = state->options, .names_are_final = true};
            found->units.filled = 0;
        } else if (is_unit_row(&row)) {
            found->units = row;
        } else if (!is_rule(&row) && take_title_or_row(state, &row)) {
            return;
        }
    }
    if (!state->body_started) found->body = cursor;
}

/* pandas heads unnamed columns 0,1,2, which is also a fine row of numbers. */
static bool starts_with_column_numbers(const preamble *found)
{
    text_cursor cursor = found->body;
    record row;
    if (!record_next(&cursor, found->format.delimiter, &row) || row.filled < 3) return false;
    for (size_t i = 0; i < record_width(&row); i++) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", i);
        if (!span_equals(row.fields[i], span_of(digits))) return false;
    }
    return true;
}

static bool has_decimal_mark(span field)
{
    number parsed;
    return number_parse(field, &parsed) && parsed.mark;
}

static bool second_row_has_decimals(const preamble *found)
{
    text_cursor cursor = found->body;
    record row;
    for (size_t seen = 0; seen < 2; seen += !row.is_comment)
        if (!record_next(&cursor, found->format.delimiter, &row)) return false;
    return count_fields(&row, has_decimal_mark) > 0;
}

static bool check_unnamed(const scan *state, failure *why)
{
    const preamble *found = state->found;
    if (!found->format.votes)
        return FAIL(why,
                    "there are no rows of numbers: each row needs 2 to %d, separated by "
                    "commas, semicolons, tabs or spaces",
                    MAX_COLUMNS);
    if (state->unusable_line && !state->options->columns)
        return FAIL(why,
                    "line %u: '%.*s' does not name the %zu columns below it with %s "
                    "among them: name them with %s",
                    state->unusable_line, EXCERPT(state->unusable_names), found->format.width,
                    state->options->rows == ROWS_OF_MATRICES ? "elements such as m00"
                                                             : "an x and a y",
                    columns_option(state->options));
    if (found->may_be_column_numbers && second_row_has_decimals(found))
        return FAIL(why,
                    "line %u: this could be column numbers or a row: delete it, or "
                    "write its 0 as 0.0",
                    found->body.line);
    return true;
}

bool preamble_read(span text, const read_options *options, preamble *out, failure *why)
{
    *out = (preamble){.format = dialect_detect(text)};
    scan state = {.found = out, .options = options};
    scan_lines(&state, cursor_over(text));
    if (!out->names.filled) {
        out->may_be_column_numbers = starts_with_column_numbers(out);
        return check_unnamed(&state, why);
    }
    out->format.width = out->names.filled;
    if (out->format.indent && out->names.fields[0].length) out->format.indent = 0;
    return true;
}
