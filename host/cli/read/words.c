#include "words.h"

#include "numerals.h"

#include <ctype.h>

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

span word_next_literal(span *rest)
{
    const char *first = rest->text;
    const char *limit = first + rest->length;
    while (first < limit && is_space(*first)) first++;
    const char *end = first;
    while (end < limit && !is_space(*end)) end++;
    *rest = span_between(end, limit);
    return span_between(first, end);
}

span word_next(span *rest)
{
    const span word = word_next_literal(rest);
    if (!word.length || word.text[0] != '#') return word;
    return *rest = span_after(*rest, rest->length);
}

size_t words_split(span line, span *words, size_t room)
{
    return words_split_row(line, 0, words, room);
}

size_t words_split_row(span line, size_t width, span *words, size_t room)
{
    for (size_t count = 0;; count++) {
        const span word = count < width ? word_next_literal(&line) : word_next(&line);
        if (!word.length) return count;
        if (count < room) words[count] = word;
    }
}

bool words_next_line(byte_stream *in, span *line)
{
    while (stream_line(in, line)) {
        *line = span_trim(*line, " \t\x1A"); /* The last is DOS's end mark. */
        if (line->length && line->text[0] != '#') return true;
    }
    return false;
}

bool word_to_count(span word, uint64_t *count)
{
    *count = 0;
    for (size_t i = 0; i < word.length; i++)
        if (!isdigit((unsigned char)word.text[i]) || __builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, word.text[i] - '0', count))
            return false;
    return word.length > 0;
}

bool word_to_number(span word, double *value, failure *why)
{
    number parsed;
    if (!number_parse(word, &parsed) || parsed.mark == ',')
        return FAIL(why, "'%.*s' is not a plain number such as -1234.5", EXCERPT(word));
    *value = parsed.value;
    return true;
}

bool last_words_check(last_words *seen, byte_stream *in, span word, failure *why)
{
    enum { PATTERN_WORDS = 4 };
    const char *end = word.text + word.length;
    const char *point = memchr(word.text, '.', word.length);
    const size_t decimals = point ? (size_t)(end - point) : 0;
    const bool has_pattern = seen->count >= PATTERN_WORDS && !seen->differ && seen->decimals > 0;
    const bool is_short = has_pattern && decimals < seen->decimals;
    seen->differ |= seen->count++ > 0 && decimals != seen->decimals;
    seen->decimals = decimals;
    if (in->line_is_ended || end != in->buffer + in->end) return true;
    in->may_be_cut = !has_pattern;
    return (!is_short && !in->fault) ||
           FAIL(why,
                "the file may be truncated inside '%.*s', as the line's end is missing: if the "
                "value is whole, end the line",
                EXCERPT(word));
}
