#include "numerals.h"

#include "decimal.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 400 }; /* The largest double, printed with %f, fits. */

static const char UNICODE_MINUS[] = "\xE2\x88\x92";

/* Copies `text` as C writes numbers, and returns the copy's end. */
static char *respell(span text, char *spelled, char *mark)
{
    if (span_starts(text, UNICODE_MINUS)) {
        *spelled++ = '-';
        text = span_after(text, strlen(UNICODE_MINUS));
    } else if (span_starts(text, "+") && !span_starts(text, "+-")) {
        text = span_after(text, 1);
    }
    memcpy(spelled, text.text, text.length);
    char *end = spelled + text.length;
    for (char *c = spelled; c < end; c++) {
        if (*c >= '0' && *c <= '9') continue;
        if (*c == ',' || *c == '.') *mark = *c;
        if (*c == ',' && c + 1 < end) *c = '.';
        if (*c == 'D' || *c == 'd') *c = 'e';
    }
    return end;
}

bool number_parse(span text, number *out)
{
    char spelled[LONGEST_NUMBER];
    *out = (number){0};
    if (!text.length || text.length > LONGEST_NUMBER ||
        !decimal_to_double(spelled, respell(text, spelled, &out->mark), &out->value))
        return false;
    bool overflowed = isinf(out->value) && !is_one_of(text.text[text.length - 1], "fFyY");
    return !overflowed;
}

long double number_widen(span text, double value)
{
    if (!(fabs(value) >= 0x1p53)) return value;
    char spelled[LONGEST_NUMBER + 1];
    char mark = 0;
    *respell(text, spelled, &mark) = '\0';
    return strtold(spelled, NULL);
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
