#include "report.h"

#include "progress.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

phrase grouped(uint64_t count)
{
    char digits[24];
    int left = snprintf(digits, sizeof digits, "%" PRIu64, count);
    phrase out = {0};
    char *to = out.text;
    for (const char *digit = digits; *digit; digit++) {
        *to++ = *digit;
        if (--left > 0 && left % 3 == 0) *to++ = ',';
    }
    return out;
}

const char *by_count(uint64_t count, const char *singular, const char *plural)
{
    return count == 1 ? singular : plural;
}

phrase checksum_digits(uint64_t checksum)
{
    phrase out;
    snprintf(out.text, sizeof out.text, "%016" PRIx64, checksum);
    return out;
}

static double clock_ms(clockid_t which)
{
    struct timespec now;
    clock_gettime(which, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double now_ms(void)
{
    return clock_ms(CLOCK_MONOTONIC);
}

double thread_cpu_ms(void)
{
    return clock_ms(CLOCK_THREAD_CPUTIME_ID);
}

json_t *json_name(const char *name)
{
    json_t *string = json_string(name);
    if (string) return string;
    char ascii[256] = {0};
    for (size_t i = 0; name[i] && i + 1 < sizeof ascii; i++)
        ascii[i] = (char)(isascii(name[i]) ? name[i] : '?');
    return json_string(ascii);
}

json_t *json_merged(json_t *object, json_t *fields)
{
    if (json_object_update_new(object, fields) == 0) return object;
    json_decref(object);
    return NULL;
}

bool report_json(FILE *stream, json_t *object, failure *why)
{
    if (!object) return FAIL_NO_MEMORY(why);
    progress_clear();
    json_dumpf(object, stream, JSON_DIGITS);
    fputc('\n', stream);
    json_decref(object);
    if (stream == stderr && ferror(stream)) return FAIL(why, "standard error: %s", strerror(errno));
    return report_flush(why);
}

bool report_flush(failure *why)
{
    if (fflush(stdout) == 0 && !ferror(stdout)) return true;
    return FAIL(why, "standard output: %s", strerror(errno));
}

/* A message may quote a file, which must not get to steer the terminal. */
void report_failure(const failure *why)
{
    failure shown = *why;
    for (char *c = shown.message; *c; c++)
        if (iscntrl((unsigned char)*c) && *c != '\n' && *c != '\t') *c = '?';
    progress_clear();
    fprintf(stderr, "nearpairs: %s\n", shown.message);
}
