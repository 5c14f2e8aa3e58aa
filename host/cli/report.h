/* What the commands print: JSON lines, and figures for people. */
#ifndef NEARPAIRS_REPORT_H
#define NEARPAIRS_REPORT_H

#include "failure.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

#define JSON_DIGITS JSON_REAL_PRECISION(6)

/* Returned by value, so that it can be made among the arguments of a printf. */
typedef struct phrase {
    char text[32];
} phrase;

phrase grouped(uint64_t count); /* 1,234,567 */
const char *by_count(uint64_t count, const char *singular, const char *plural);
phrase checksum_digits(uint64_t checksum);
double now_ms(void);
double thread_cpu_ms(void);

/* A JSON string, even from a file's or a driver's name that is not UTF-8. */
json_t *json_name(const char *name);

/* Moves `fields` into `object` and returns it. If either is NULL or memory runs out, releases both
 * and returns NULL. */
json_t *json_merged(json_t *object, json_t *fields);

/* Prints `object` as one line and releases it. NULL means that making it ran out of memory. */
bool report_json(FILE *stream, json_t *object, failure *why);

/* Fails if anything written to standard output was lost. */
bool report_flush(failure *why);

void report_failure(const failure *why);

#endif
