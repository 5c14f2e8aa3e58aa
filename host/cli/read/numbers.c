#include "numbers.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 400 }; /* The largest double, printed with %f, fits. */

static const char UNICODE_MINUS[] = "\xE2\x88\x92";

/* Copies `text` as strtold reads it. */
static bool respell(span text, char *spelled, char *mark)
{
    if (span_starts(text, UNICODE_MINUS)) {
        *spelled++ = '-';
        text = span_after(text, strlen(UNICODE_MINUS));
    }
    for (size_t i = 0; i < text.length; i++) {
        char c = text.text[i];
        if (c == 'x' || c == 'X' || c == '\0') return false;
        if (c == ',' && i + 1 == text.length) return false;
        if (c == ',' || c == '.') *mark = c;
        if (c == ',') c = '.';
        if (c == 'D' || c == 'd') c = 'e';
        *spelled++ = c;
    }
    *spelled = '\0';
    return true;
}

bool number_parse(span text, number *out)
{
    char spelled[LONGEST_NUMBER + 1];
    *out = (number){0};
    if (!text.length || text.length > LONGEST_NUMBER || !respell(text, spelled, &out->mark))
        return false;
    char *end = NULL;
    errno = 0;
    out->value = strtold(spelled, &end);
    bool overflowed = errno == ERANGE && (out->value > 1 || out->value < -1);
    return *end == '\0' && !overflowed;
}

bool number_may_be_grouped(span text)
{
    text = span_trim(text, "+-");
    if (text.length < 5 || text.length > 7 || text.text[0] == '0') return false;
    for (size_t i = 0; i < text.length; i++)
        if (i != text.length - 4 && !isdigit((unsigned char)text.text[i])) return false;
    return is_one_of(text.text[text.length - 4], ".,");
}

bool number_is_missing(span text)
{
    return !text.length ||
           span_among(text, "NA N/A null none ? - #N/A #VALUE! #DIV/0! #REF! #NUM! #NAME?");
}

bool number_resembles(span text)
{
    size_t digits = 0;
    size_t letters = 0;
    for (size_t i = 0; i < text.length; i++) {
        digits += isdigit((unsigned char)text.text[i]) != 0;
        letters += isalpha((unsigned char)text.text[i]) && !is_one_of(text.text[i], "eE");
    }
    bool starts_as_one = text.length && is_one_of(text.text[0], "0123456789+-.");
    number parsed;
    return (letters <= 1 && digits >= (starts_as_one ? 1U : 2U)) ||
           (text.length && number_is_missing(text)) || number_parse(text, &parsed);
}
