#include "fields.h"

#include "numerals.h"

#include <ctype.h>

text_cursor cursor_over(span text)
{
    return (text_cursor){text.text, text.text + text.length, 1};
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool at_line_end(const text_cursor *cursor)
{
    return cursor->at == cursor->end || *cursor->at == '\n' || *cursor->at == '\r';
}

static bool at_field_end(const text_cursor *cursor, char delimiter)
{
    return at_line_end(cursor) || *cursor->at == delimiter ||
           (delimiter == ' ' && *cursor->at == '\t');
}

static void skip_to_line_end(text_cursor *cursor)
{
    while (!at_line_end(cursor)) cursor->at++;
}

static void skip_line_end(text_cursor *cursor)
{
    if (cursor->at < cursor->end && *cursor->at == '\r') cursor->at++;
    if (cursor->at < cursor->end && *cursor->at == '\n') cursor->at++;
    cursor->line++;
}

static void skip_padding(text_cursor *cursor, char delimiter)
{
    while (cursor->at < cursor->end &&
           (*cursor->at == ' ' || (*cursor->at == '\t' && delimiter != '\t')))
        cursor->at++;
}

/* A spreadsheet's #N/A is a value, and a comment that it has quoted is still a comment. */
static bool at_comment(const text_cursor *cursor)
{
    span rest = span_between(cursor->at, cursor->end);
    if (!span_starts(rest, "#"))
        return span_starts(rest, "%") || span_starts(rest, "//") || span_starts(rest, "\"# ");
    span word = {rest.text, 0};
    while (word.length < rest.length && !is_one_of(rest.text[word.length], ",;| \t\r\n"))
        word.length++;
    return !number_is_missing(word);
}

/* Leaves the cursor where it was unless the quote closes at the end of a field. */
static bool take_quoted(text_cursor *cursor, char delimiter, span *field)
{
    text_cursor ahead = *cursor;
    for (ahead.at++; ahead.at < ahead.end;) {
        if (at_line_end(&ahead)) {
            skip_line_end(&ahead);
        } else if (span_starts(span_between(ahead.at, ahead.end), "\"\"")) {
            ahead.at += 2;
        } else if (*ahead.at++ == '"') {
            *field = span_trim(span_between(cursor->at + 1, ahead.at - 1), " \t");
            if (delimiter != ' ') skip_padding(&ahead, delimiter);
            if (!at_field_end(&ahead, delimiter)) return false;
            *cursor = ahead;
            return true;
        }
    }
    return false;
}

/* Most bytes can neither end nor pad a field: digits, letters, signs and points lie above ','. */
static const char *skip_ordinary(const char *at, const char *end, char delimiter)
{
    while (at<end && * at> ',' && *at != delimiter) at++;
    return at;
}

/* A " #" after a number starts a comment. */
static span take_plain(text_cursor *cursor, char delimiter)
{
    const char *first = cursor->at;
    const char *end = cursor->at = skip_ordinary(first, cursor->end, delimiter);
    for (; !at_field_end(cursor, delimiter); cursor->at++) {
        bool after_number = end != first && end != cursor->at && isdigit((unsigned char)end[-1]);
        if (*cursor->at == '#' && after_number) {
            skip_to_line_end(cursor);
            break;
        }
        if (!is_blank(*cursor->at)) end = cursor->at + 1;
    }
    return span_between(first, end);
}

static void take_fields(text_cursor *cursor, char delimiter, record *out)
{
    for (;; cursor->at++) {
        skip_padding(cursor, delimiter);
        if (delimiter == ' ' && (at_line_end(cursor) || at_comment(cursor))) return;
        span field = {0};
        bool quoted = !at_line_end(cursor) && *cursor->at == '"';
        if (!quoted || !take_quoted(cursor, delimiter, &field)) {
            out->has_bad_quote |= quoted;
            field = take_plain(cursor, delimiter);
        }
        if (out->count < MAX_COLUMNS) out->fields[out->count] = field;
        out->count++;
        if (field.length) out->filled = out->count;
        if (at_line_end(cursor)) return;
    }
}

bool record_next(text_cursor *cursor, char delimiter, record *out)
{
    while (cursor->at < cursor->end) {
        out->start = *cursor;
        out->count = out->filled = 0;
        out->has_bad_quote = false;
        skip_padding(cursor, delimiter);
        out->is_comment = at_comment(cursor);
        if (!out->is_comment) take_fields(cursor, delimiter, out);
        skip_to_line_end(cursor);
        out->text = span_between(out->start.at, cursor->at);
        skip_line_end(cursor);
        if (out->is_comment) out->text = span_trim(out->text, "\"#%/ \t");
        if (out->is_comment || out->filled) return true;
    }
    return false;
}
