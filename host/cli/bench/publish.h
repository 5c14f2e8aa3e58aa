/* Sends results where the options say: to the summary or JSON lines as they come, and to the CSV
 * file and the charts at the end. */
#ifndef NEARPAIRS_PUBLISH_H
#define NEARPAIRS_PUBLISH_H

#include "options.h"
#include "write/output.h"

#include <jansson.h>

typedef struct publisher {
    const options *chosen;
    json_t *results;
    FILE *summary; /* Standard error when the CSV takes standard output. */
    output csv, chart;
} publisher;

/* Opens the files, so that a bad name fails before a long run. Always close it afterwards. */
bool publisher_open(publisher *self, const options *chosen, failure *why);

/* Compares one of `results` with the rest, and prints it. */
bool publisher_print(publisher *self, size_t index, failure *why);

void publisher_print_findings(const publisher *self);
bool publisher_write_files(publisher *self, failure *why);
void publisher_close(publisher *self);

#endif
