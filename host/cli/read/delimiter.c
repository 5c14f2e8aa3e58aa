#include "delimiter.h"

#include "numerals.h"

size_t record_count_numbers(const record *row)
{
    size_t count = 0;
    number parsed;
    for (size_t i = 0; i < record_width(row); i++) count += number_parse(row->fields[i], &parsed);
    return count;
}

/* A field such as "5 2" means that the row was split at the wrong character. */
static bool holds_several_numbers(span field)
{
    bool separated = false;
    for (size_t i = 0; i < field.length; i++) {
        if (!is_one_of(field.text[i], "0123456789+-.,eE; \t")) return false;
        separated |= is_one_of(field.text[i], "; \t");
    }
    return separated;
}

static bool is_row_of_numbers(const record *row)
{
    if (row->count > MAX_COLUMNS) return false;
    for (size_t i = 0; i < row->filled; i++)
        if (holds_several_numbers(row->fields[i])) return false;
    return record_count_numbers(row) >= 2;
}

static void add_vote(dialect *tally, const record *row)
{
    size_t indent = 0;
    while (indent < row->filled && !row->fields[indent].length) indent++;
    if (!tally->votes || indent < tally->indent) tally->indent = indent;
    if (row->filled > tally->width) tally->width = row->filled;
    tally->fields = row->count;
    tally->votes++;
}

/* The commonest shape of row under one delimiter; of equals, the one that got there first. */
static dialect try_delimiter(span text, char delimiter)
{
    dialect by_count[MAX_COLUMNS + 1] = {0};
    dialect *best = &by_count[0];
    text_cursor cursor = cursor_over(text);
    record row;
    for (size_t seen = 0; seen < SAMPLED_ROWS && record_next(&cursor, delimiter, &row);) {
        if (row.is_comment) continue;
        seen++;
        if (!is_row_of_numbers(&row)) continue;
        add_vote(&by_count[row.count], &row);
        if (by_count[row.count].votes > best->votes) best = &by_count[row.count];
    }
    best->delimiter = delimiter;
    return *best;
}

dialect dialect_detect(span text)
{
    dialect best = {.delimiter = ','};
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        dialect tried = try_delimiter(text, *delimiter);
        if (tried.votes > best.votes) best = tried;
    }
    return best;
}
