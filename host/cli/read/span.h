/* A run of bytes that someone else owns. It need not end in a zero. */
#ifndef NEARPAIRS_SPAN_H
#define NEARPAIRS_SPAN_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef struct span {
    const char *text;
    size_t length;
} span;

/* The arguments of a "%.*s", cut short enough for a message. */
#define EXCERPT(s) (int)((s).length < 60 ? (s).length : 60), (s).text

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline span span_between(const char *first, const char *end)
{
    return (span){first, (size_t)(end - first)};
}

static inline span span_after(span s, size_t skipped)
{
    return (span){s.text + skipped, s.length - skipped};
}

static inline bool span_starts(span s, const char *prefix)
{
    return s.length >= strlen(prefix) && memcmp(s.text, prefix, strlen(prefix)) == 0;
}

static inline bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static inline span span_trim(span s, const char *set)
{
    while (s.length && is_one_of(s.text[0], set)) s = span_after(s, 1);
    while (s.length && is_one_of(s.text[s.length - 1], set)) s.length--;
    return s;
}

/* In any letter case. */
static inline bool span_equals(span a, span b)
{
    return a.length == b.length && strncasecmp(a.text, b.text, a.length) == 0;
}

/* Whether `s` is one of `words`, which are separated by spaces. */
static inline bool span_among(span s, const char *words)
{
    while (*words) {
        span word = {words, strcspn(words, " ")};
        if (span_equals(s, word)) return true;
        words += word.length + (words[word.length] == ' ');
    }
    return false;
}

#endif
