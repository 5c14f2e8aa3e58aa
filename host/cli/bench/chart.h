/* One picture, drawn by gnuplot, with two charts for each scene: time against size on log-log
 * axes, and where the time goes. */
#ifndef NEARPAIRS_CHART_H
#define NEARPAIRS_CHART_H

#include "write/output.h"

#include <jansson.h>

/* The name ends in .png or .svg. */
bool chart_open(output *file, const char *path, failure *why);

bool chart_draw(output *file, const json_t *results, failure *why);

#endif
