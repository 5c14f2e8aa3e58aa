#include "csv_text.h"

#include "read/numerals.h"

/* A spreadsheet would run such text, unless an apostrophe comes first. */
static bool reads_as_formula(const char *text)
{
    number parsed;
    return is_one_of(text[0], "=+-@\t\r") && !number_parse(span_of(text), &parsed);
}

char *csv_put_text(char *to, const char *text)
{
    bool quoted = strpbrk(text, ",;\t\"\r\n") != NULL;
    if (quoted) *to++ = '"';
    if (reads_as_formula(text)) *to++ = '\'';
    for (; *text; text++) {
        if (*text == '"') *to++ = '"';
        *to++ = *text;
    }
    if (quoted) *to++ = '"';
    return to;
}
