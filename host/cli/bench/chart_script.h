/* The gnuplot script behind chart.h. It draws to standard output. */
#ifndef NEARPAIRS_CHART_SCRIPT_H
#define NEARPAIRS_CHART_SCRIPT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

void chart_script_write(FILE *script, const json_t *results, bool as_svg);

#endif
