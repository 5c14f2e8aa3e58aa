/* JSON objects as CSV, with a column for each field that any has. A nested object's fields become
 * columns such as stage_ms.sort, and arrays are left out. */
#ifndef NEARPAIRS_RESULTS_CSV_H
#define NEARPAIRS_RESULTS_CSV_H

#include "output.h"

#include <jansson.h>

bool results_csv_write(output *file, const json_t *results, failure *why);

#endif
