/* A result is a JSON object, with the fields that `bench --help` lists. The table, the CSV and
 * the charts are made from results alone, so a saved run serves as well as a live one. */
#ifndef NEARPAIRS_RESULT_LINES_H
#define NEARPAIRS_RESULT_LINES_H

#include "measure.h"
#include "report.h"

/* Such as "NVIDIA H100, resident". NULL if memory runs out; the caller frees it. */
char *setup_name(const setup *which, const options *chosen, const input_frame *item);

/* Sorts the times in `taken`. NULL if memory runs out. */
json_t *result_of(measurement *taken);

double sort_for_median(double *values, size_t count);

/* Appends the results that `bench --json` printed to a file. A line with a `note` is not a result,
 * and is passed over. */
bool results_load(const char *path, json_t *results, failure *why);

/* Empty or zero for a field that is null or missing. */
const char *result_text(const json_t *result, const char *field);
double result_number(const json_t *result, const char *field);
phrase count_in(const json_t *result, const char *field);

/* Whether both have the same values in `fields`, which are separated by spaces. */
bool results_match(const json_t *a, const json_t *b, const char *fields);

/* Whether no earlier result matches this one. */
bool result_is_first(const json_t *results, size_t index, const char *fields);

#endif
