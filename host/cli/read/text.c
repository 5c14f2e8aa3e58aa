#include "text.h"

#include "numerals.h"
#include "preamble.h"
#include "table.h"

#include <ctype.h>
#include <math.h>

typedef struct sighting {
    char text[64];
    uint32_t line;   /* Zero until it is seen. */
    bool is_decimal; /* Some number shows that this mark does not separate thousands. */
} sighting;

typedef struct text_reader {
    const read_options *options;
    preamble head;
    table *rows;
    sighting point, comma;   /* The first number with each decimal mark. */
    bool has_whole_hundreds; /* Some length of 100 or more has no mark. */
    span first_field;        /* Of the latest row. */
    text_cursor unread;      /* The rest of the window: whole lines that the stream still holds. */
    bool is_last_window;
} text_reader;

static bool check_mark(text_reader *reader, span text, char mark, uint32_t line, failure *why)
{
    if (!mark) return true;
    sighting *same = mark == '.' ? &reader->point : &reader->comma;
    const sighting *other = mark == '.' ? &reader->comma : &reader->point;
    if (!same->line) {
        snprintf(same->text, sizeof same->text, "%.*s", EXCERPT(text));
        same->line = line;
    }
    same->is_decimal = same->is_decimal || !number_may_be_grouped(text);
    return !other->line ||
           FAIL(why,
                "'%.*s' and '%s' on line %u have different decimal marks: use one mark, "
                "and no thousands separators",
                EXCERPT(text), other->text, other->line);
}

/* A spreadsheet's 1.234 is in doubt only beside a length such as 987, and where the delimiter
 * leaves room for a decimal comma. Its 1,234 is in doubt unless the delimiter is a semicolon. */
static bool check_marks_are_decimal(const text_reader *reader, failure *why)
{
    char delimiter = reader->head.format.delimiter;
    const sighting *mark = reader->comma.line ? &reader->comma : &reader->point;
    bool in_doubt = reader->comma.line ? delimiter != ';'
                                       : reader->has_whole_hundreds && is_one_of(delimiter, ";\t");
    return !mark->line || mark->is_decimal || !in_doubt ||
           FAIL(why,
                "line %u: the mark in '%s' could be for decimals or thousands: remove thousands "
                "separators, or write a fourth decimal",
                mark->line, mark->text);
}

static bool read_number(text_reader *reader, const record *row, size_t column, double *value,
                        failure *why)
{
    span text = row->fields[column];
    number parsed;
    if (number_parse(text, &parsed)) {
        *value = parsed.value;
        if (!parsed.mark && column != reader->rows->columns.frame && fabs(*value) >= 100 &&
            isfinite(*value))
            reader->has_whole_hundreds = true;
        return check_mark(reader, text, parsed.mark, row->start.line, why);
    }
    if (!number_is_missing(text))
        return FAIL(why, "column %zu is '%.*s', which is not a plain number such as -1234.5",
                    column + 1, EXCERPT(text));
    *value = NAN;
    return reader->options->allow_missing ||
           FAIL(why, "column %zu has no value%s", column + 1,
                reader->options->are_queries ? "" : "; --skip-invalid leaves such rows out");
}

/* Of the digits before the exponent. Rounding to an integer always lowers it. */
static unsigned digit_sum(span text)
{
    unsigned sum = 0;
    for (size_t i = 0; i < text.length && !is_one_of(text.text[i], "eEdD"); i++)
        if (is_one_of(text.text[i], "123456789")) sum += (unsigned)(text.text[i] - '0');
    return sum;
}

/* An id is text, so any length of digits stays exact; but an integer that was saved as a float,
 * such as 7.0 or 7e0, is the integer again. `buffer` has room for LONGEST_ID and a zero. */
static span spell_id(span text, char *buffer)
{
    number parsed;
    bool may_be_float = false;
    for (size_t i = 0; i < text.length; i++) may_be_float |= is_one_of(text.text[i], ".,eE");
    if (may_be_float && number_parse(text, &parsed) && parsed.value == trunc(parsed.value) &&
        fabs(parsed.value) <= 0x1p64 && !number_may_be_grouped(text)) {
        snprintf(buffer, LONGEST_ID + 1, "%.0Lf", number_widen(text, parsed.value));
        if (digit_sum(span_of(buffer)) == digit_sum(text)) return span_of(buffer);
    }
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        buffer[length++] = text.text[i];
        if (span_starts(span_after(text, i), "\"\"")) i++;
    }
    return (span){buffer, length};
}

static bool check_row(const record *row, size_t width, failure *why)
{
    if (row->has_bad_quote) return FAIL(why, "a quote is not closed at the end of its field");
    span first = row->fields[0];
    if (first.length && isalpha((unsigned char)first.text[0]) &&
        span_among(first, "total totals sum mean average"))
        return FAIL(why, "'%.*s' begins a summary of the rows, not an entity: delete the line",
                    EXCERPT(first));
    if (row->count >= width && row->filled <= width) return true;
    return FAIL(why, "expected %zu columns but found %zu in '%.*s'", width, row->filled,
                EXCERPT(row->text));
}

static bool read_row(text_reader *reader, const record *row, failure *why)
{
    const column_map *map = &reader->rows->columns;
    table_row parsed = {.line = row->start.line};
    char id[LONGEST_ID + 1];
    if (!check_row(row, reader->head.format.width, why)) return false;
    reader->first_field = row->fields[0];
    for (size_t k = 0; k < map->count; k++)
        if (!read_number(reader, row, map->values[k], &parsed.values[k], why)) return false;
    if (map->frame != NO_COLUMN) {
        double key = 0;
        if (!read_number(reader, row, map->frame, &key, why)) return false;
        parsed.frame_key = number_widen(row->fields[map->frame], key);
    }
    if (map->id != NO_COLUMN) parsed.id = row->fields[map->id];
    if (map->id != NO_COLUMN && parsed.id.length <= LONGEST_ID) parsed.id = spell_id(parsed.id, id);
    return table_add(reader->rows, &parsed, why);
}

/* Where rows begin with a label, "#ff0000,1,2" could be one of them. After a row that begins with
 * a number, it is taken for a row that was commented out. */
static bool check_comment(text_reader *reader, const record *comment, failure *why)
{
    const column_map *map = &reader->rows->columns;
    const char *text = comment->text.text;
    number parsed;
    if (map->values[0] == 0 || map->frame == 0 || number_parse(reader->first_field, &parsed) ||
        is_one_of(text[-1], " \t"))
        return true;
    text_cursor cursor = cursor_over(comment->text);
    record row;
    if (!record_next(&cursor, reader->head.format.delimiter, &row) ||
        row.count < reader->head.format.width)
        return true;
    for (size_t k = 0; k < map->count; k++)
        if (!number_parse(row.fields[map->values[k]], &parsed)) return true;
    return FAIL(why,
                "this could be a comment or a row: put a space after the '%c', or quote the label",
                text[-1]);
}

static bool check_is_text(span bytes, failure *why)
{
    return !memchr(bytes.text, '\0', bytes.length) ||
           FAIL(why, "it holds a zero byte, so it is not text, .npy or VTK: unpack anything but "
                     "gzip, and save a workbook as CSV");
}

/* Looks at as many of the stream's next lines as fit in the room of the longest. */
static bool open_window(text_reader *reader, byte_stream *in, failure *why)
{
    const size_t room = LONGEST_LINE + strlen("\r\n");
    span text = stream_peek(in, room);
    if (!stream_check(in, why) || !check_is_text(text, why)) return false;
    reader->is_last_window = text.length < room;
    if (reader->is_last_window) {
        if (text.length && text.text[text.length - 1] == '\x1A')
            text.length--; /* DOS's end mark. */
    } else {
        text.length--;
        while (text.length && !is_one_of(text.text[text.length - 1], "\r\n")) text.length--;
        if (!text.length) return FAIL(why, "line %u: " LINE_TOO_LONG, reader->unread.line);
        if (memcmp(text.text + text.length - 1, "\r\n", 2) == 0) text.length++;
    }
    reader->unread = (text_cursor){text.text, text.text + text.length, reader->unread.line};
    return true;
}

/* Reads the window's rows from `body` on, and takes them from the stream. A quote that is open may
 * close in the next window, so its row is left to begin that one. */
static bool read_window(text_reader *reader, byte_stream *in, const char *body, failure *why)
{
    const char *first = reader->unread.at;
    record row;
    while (record_next(&reader->unread, reader->head.format.delimiter, &row)) {
        if (!row.is_comment && row.start.at < body) continue;
        if (row.has_bad_quote && row.start.at > first && !reader->is_last_window) {
            reader->unread = row.start;
            break;
        }
        if (!(row.is_comment ? check_comment : read_row)(reader, &row, why))
            return FAIL_AT(why, "line %u", row.start.line);
    }
    /* The field's text goes with the window, and only whether it is a number matters. */
    number parsed;
    reader->first_field = span_of(number_parse(reader->first_field, &parsed) ? "0" : "");
    stream_bytes(in, (size_t)(reader->unread.at - first));
    return true;
}

static bool read_rows(text_reader *reader, byte_stream *in, failure *why)
{
    bool ok = read_window(reader, in, reader->head.body.at, why);
    while (ok && !reader->is_last_window)
        ok = open_window(reader, in, why) && read_window(reader, in, reader->unread.at, why);
    return ok && check_marks_are_decimal(reader, why);
}

static bool choose_columns(text_reader *reader, failure *why)
{
    preamble *head = &reader->head;
    column_header header = {.width = head->format.width, .indent = head->format.indent};
    if (head->names.filled) header.names = head->names.fields;
    if (head->units.filled && head->units.count >= header.width) header.units = head->units.fields;
    if (columns_choose(&header, reader->options, &reader->rows->columns, why)) return true;
    return FAIL_AT(why, "line %u", header.names ? head->names.start.line : head->body.line);
}

/* All rows are kept, because those of one frame may lie anywhere in a table. */
static bool fill_table(byte_stream *in, const read_options *options, table *rows, failure *why)
{
    text_reader reader = {.options = options, .rows = rows, .unread.line = 1};
    if (!stream_check(in, why) || !check_is_text(stream_head(in), why) ||
        !open_window(&reader, in, why) ||
        !preamble_read(span_between(reader.unread.at, reader.unread.end), options, &reader.head,
                       why))
        return false;
    if (reader.head.may_be_column_numbers)
        snprintf(rows->base.warning, WARNING_BYTES,
                 "line %u is read as a row, but could be column numbers: if so delete it, "
                 "and if not write its 0 as 0.0",
                 reader.head.body.line);
    return choose_columns(&reader, why) && read_rows(&reader, in, why);
}

source *text_open(byte_stream *in, const read_options *options, failure *why)
{
    return table_open(fill_table, in, options, why);
}
