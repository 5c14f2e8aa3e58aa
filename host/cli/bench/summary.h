/* Results for people. */
#ifndef NEARPAIRS_SUMMARY_H
#define NEARPAIRS_SUMMARY_H

#include <jansson.h>
#include <stdio.h>

/* Under a heading, if its scene or size is not that of the result before it. */
void summary_print_result(FILE *to, const json_t *results, size_t index);

/* Where each setup overtakes the C path, and the fastest tunings. */
void summary_print_findings(FILE *to, const json_t *results);

#endif
