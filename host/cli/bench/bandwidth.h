/* How fast an engine's memory copies: by memcpy on the C path, and by the driver's own copy on a
 * device. */
#ifndef NEARPAIRS_BANDWIDTH_H
#define NEARPAIRS_BANDWIDTH_H

#include "engine.h"

/* Counts the bytes read and the bytes written. */
bool bandwidth_measure(const engine *finder, double *bytes_per_second, failure *why);

#endif
